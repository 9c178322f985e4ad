# stagewatch's rules, with your own routes and receivers. docs/how-to/existing-stack.md has the route to add to them.
alertmanagerConfig: {enabled: false}
