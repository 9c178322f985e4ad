//! Headless Chromium, driven through the DevTools protocol on a pair of pipes.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::MetadataExt;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::thread;
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::poll::until;

/// Only a failing test waits it out.
const DEADLINE: Duration = Duration::from_secs(120);
const FLAGS: &[&str] = &[
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--remote-debugging-pipe",
];

pub struct Browser {
    child: Child,
    messages: Receiver<Value>,
    last_id: u64,
    tab: Option<String>,
    /// Exceptions, failed loads and breaches of the Content-Security-Policy.
    pub errors: Vec<String>,
    home: TempDir,
}

impl Browser {
    pub fn start() -> Self {
        let home = tempfile::tempdir().unwrap();
        let is_root = home.path().metadata().unwrap().uid() == 0;
        // Chromium wants the pipes as descriptors 3 and 4, which a shell can arrange without unsafe code.
        let mut child = Command::new("sh")
            .args(["-c", r#"exec chromium "$@" 3<&0 4>&1 </dev/null >"$HOME/log" 2>&1"#, "sh"])
            .args(FLAGS)
            .arg(format!("--user-data-dir={}/profile", home.path().display()))
            .args(is_root.then_some("--no-sandbox"))
            .env_clear()
            .envs([("PATH", std::env::var_os("PATH").unwrap()), ("HOME", home.path().into())])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let (output, (sender, messages)) = (BufReader::new(child.stdout.take().unwrap()), channel());
        thread::spawn(move || {
            output
                .split(0)
                .map_while(|it| serde_json::from_slice(&it.ok()?).ok())
                .try_for_each(|it| sender.send(it))
        });
        let mut this = Self { child, messages, last_id: 0, tab: None, errors: Vec::new(), home };
        let target = this.call("Target.createTarget", json!({"url": "about:blank"}));
        let attached =
            this.call("Target.attachToTarget", json!({"targetId": target["targetId"], "flatten": true}));
        this.tab = attached["sessionId"].as_str().map(str::to_owned);
        this.call("Log.enable", json!({}));
        this.call("Runtime.enable", json!({}));
        this.call("Emulation.setFocusEmulationEnabled", json!({"enabled": true}));
        this.resize(1280);
        this
    }

    pub fn call(&mut self, method: &str, params: Value) -> Value {
        self.last_id += 1;
        let mut request = json!({"id": self.last_id, "method": method, "params": params});
        if let Some(tab) = &self.tab {
            request["sessionId"] = tab.as_str().into();
        }
        // If Chromium has gone, waiting for its answer fails with its log.
        let _ = write!(self.child.stdin.as_ref().unwrap(), "{request}\0");
        loop {
            let mut message = self.messages.recv_timeout(DEADLINE).unwrap_or_else(|error| {
                let log = fs::read_to_string(self.home.path().join("log")).unwrap_or_default();
                panic!("Chromium did not answer {method} ({error}); scripts/test installs it.\n{log}")
            });
            if message["id"] == self.last_id {
                return if message["error"].is_null() { message["result"].take() } else { message };
            }
            if message["method"] == "Runtime.exceptionThrown"
                || message["params"]["entry"]["level"] == "error"
            {
                self.errors.push(message["params"].to_string());
            }
        }
    }

    pub fn resize(&mut self, width: u32) {
        let metrics = json!({"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": false});
        self.call("Emulation.setDeviceMetricsOverride", metrics);
    }

    fn try_eval(&mut self, script: &str) -> Value {
        let params =
            json!({"expression": script, "returnByValue": true, "awaitPromise": true, "userGesture": true});
        self.call("Runtime.evaluate", params)
    }

    #[track_caller]
    pub fn eval(&mut self, script: &str) -> Value {
        let mut reply = self.try_eval(script);
        assert!(reply["exceptionDetails"].is_null() && reply["error"].is_null(), "{script}: {reply:#}");
        reply["result"]["value"].take()
    }

    #[track_caller]
    pub fn wait_for(&mut self, condition: &str) {
        until(condition, || self.try_eval(condition), |reply| reply["result"]["value"] == true);
    }

    /// Does something that leads to another page, and waits for that page.
    #[track_caller]
    fn leave(&mut self, action: impl FnOnce(&mut Self)) {
        self.eval("window.left = true");
        action(self);
        self.wait_for("!window.left && document.readyState == 'complete'");
    }

    #[track_caller]
    pub fn open(&mut self, url: &str) {
        self.leave(|this| drop(this.call("Page.navigate", json!({"url": url}))));
    }

    /// Clicks a link, or a form's button.
    #[track_caller]
    pub fn follow(&mut self, selector: &str) {
        self.leave(|this| drop(this.eval(&format!("document.querySelector({}).click()", json!(selector)))));
    }

    /// Presses Enter in the field that has the focus.
    #[track_caller]
    pub fn press_enter(&mut self) {
        let key = json!({"type": "keyDown", "key": "Enter", "windowsVirtualKeyCode": 13, "text": "\r"});
        self.leave(|this| drop(this.call("Input.dispatchKeyEvent", key)));
    }

    /// Types into a field, which keeps the focus.
    #[track_caller]
    pub fn type_into(&mut self, field: &str, text: &str) {
        self.eval(&format!("document.querySelector('[name={field}]').focus()"));
        self.call("Input.insertText", json!({"text": text}));
    }

    /// Refreshes as the page does by itself, until it shows this.
    #[track_caller]
    pub fn refresh_until(&mut self, selector: &str, part: &str) {
        let texts = || {
            self.eval("refresh()");
            self.texts(selector)
        };
        until(part, texts, |texts| texts.iter().any(|text| text.contains(part)));
    }

    #[track_caller]
    pub fn fill(&mut self, field: &str, value: &str) {
        self.eval(&format!("document.querySelector('[name={field}]').value = {}", json!(value)));
    }

    /// The text of each match, as it is laid out, on one line.
    #[track_caller]
    pub fn texts(&mut self, selector: &str) -> Vec<String> {
        let all = format!("[...document.querySelectorAll({})]", json!(selector));
        serde_json::from_value(
            self.eval(&format!(r"{all}.map(it => it.innerText.replace(/\s+/g, ' ').trim())")),
        )
        .unwrap()
    }

    #[track_caller]
    pub fn assert_shows(&mut self, selector: &str, part: &str) {
        let texts = self.texts(selector);
        assert!(texts.iter().any(|text| text.contains(part)), "{part:?} is not in {selector}: {texts:#?}");
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        // When its pipe closes, Chromium ends its helpers and exits. Killing it would leave them writing to `home`.
        drop(self.child.stdin.take());
        while self.messages.recv_timeout(DEADLINE).is_ok() {}
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
