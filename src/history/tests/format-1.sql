-- A journal as format 1 wrote it, without the series that were at 0. It never changes.
PRAGMA auto_vacuum = INCREMENTAL;
PRAGMA journal_mode = WAL;
PRAGMA application_id = 1937205868;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE entries (
        id INTEGER PRIMARY KEY, subject INTEGER NOT NULL, event TEXT NOT NULL, recorded INTEGER NOT NULL, at INTEGER,
        seconds INTEGER, operation TEXT, outcome TEXT, ending TEXT, stage TEXT NOT NULL, cause TEXT NOT NULL,
        owner TEXT NOT NULL, impact TEXT NOT NULL, message TEXT NOT NULL, causes TEXT
    );
INSERT INTO "entries" VALUES(1,0,'operation_began',1772445900,1772445840,NULL,'create',NULL,NULL,'','','','','',NULL);
INSERT INTO "entries" VALUES(2,0,'stage_began',1772445900,1772445840,NULL,'create',NULL,NULL,'network','','','','',NULL);
INSERT INTO "entries" VALUES(3,0,'incident_began',1772445900,1772445900,NULL,NULL,NULL,NULL,'network','quota_exceeded','tenant','blocked','the words of quota_exceeded',NULL);
INSERT INTO "entries" VALUES(4,0,'incident_ended',1772445960,1772445960,60,NULL,NULL,'deleted','network','quota_exceeded','tenant','blocked','the words of quota_exceeded','{"quota_exceeded":60}');
INSERT INTO "entries" VALUES(5,0,'operation_ended',1772445960,1772445960,120,'create','abandoned',NULL,'network','quota_exceeded','tenant','','',NULL);
INSERT INTO "entries" VALUES(6,0,'operation_ended',1772445960,1772445960,NULL,'deletion','succeeded',NULL,'','','','','',NULL);
INSERT INTO "entries" VALUES(7,0,'gone',1772445960,1772445960,NULL,NULL,NULL,NULL,'','','','','',NULL);
INSERT INTO "entries" VALUES(8,1,'operation_began',1772446020,1772446020,NULL,'create',NULL,NULL,'','','','','',NULL);
INSERT INTO "entries" VALUES(9,1,'stage_began',1772446020,1772446020,NULL,'create',NULL,NULL,'network','','','','',NULL);
INSERT INTO "entries" VALUES(10,1,'stage_ended',1772446080,1772446080,60,'create',NULL,NULL,'network','','','','',NULL);
INSERT INTO "entries" VALUES(11,1,'stage_began',1772446080,1772446080,NULL,'create',NULL,NULL,'remaining_nodes','','','','',NULL);
INSERT INTO "entries" VALUES(12,1,'stage_ended',1772446620,1772446620,540,'create',NULL,NULL,'remaining_nodes','','','','',NULL);
INSERT INTO "entries" VALUES(13,1,'operation_ended',1772446620,1772446620,600,'create','succeeded',NULL,'','','','','',NULL);
INSERT INTO "entries" VALUES(14,2,'operation_began',1772446800,1772446800,NULL,'create',NULL,NULL,'','','','','',NULL);
INSERT INTO "entries" VALUES(15,2,'stage_began',1772446800,1772446800,NULL,'create',NULL,NULL,'network','','','','',NULL);
INSERT INTO "entries" VALUES(16,2,'stage_ended',1772446920,1772446920,120,'create',NULL,NULL,'network','','','','',NULL);
INSERT INTO "entries" VALUES(17,2,'stage_began',1772446920,1772446920,NULL,'create',NULL,NULL,'remaining_nodes','','','','',NULL);
INSERT INTO "entries" VALUES(18,2,'incident_began',1772446920,1772446920,NULL,NULL,NULL,NULL,'remaining_nodes','image_not_found','operator','blocked','the words of image_not_found',NULL);
CREATE TABLE head (id INTEGER PRIMARY KEY CHECK (id = 0), json TEXT NOT NULL);
INSERT INTO "head" VALUES(0,'{"begins":"2026-03-02T10:00:00Z","watched_until":"2026-03-02T10:22:00Z","next_subject":3,"totals":{"series":{"stagewatch_finished_stage_duration_seconds":{"capi/network":{"sum":180,"buckets":[0,0,1,2,2,2,2,2,2,2,2,2]},"capi/remaining_nodes":{"sum":540,"buckets":[0,0,0,0,0,1,1,1,1,1,1,1]}},"stagewatch_incident_duration_seconds":{"capi":{"sum":60,"buckets":[1,1,1,1,1,1,1,1,1,1,1]}},"stagewatch_incident_lost_seconds_total":{"capi/quota_exceeded":{"sum":60}},"stagewatch_incidents_total":{"capi/quota_exceeded":{"sum":1}},"stagewatch_operation_duration_seconds":{"capi/create":{"sum":600,"buckets":[0,0,0,1,1,1,1,1,1,1,1,1]}},"stagewatch_operations_total":{"capi/create/abandoned":{"sum":1},"capi/create/succeeded":{"sum":1},"capi/deletion/succeeded":{"sum":1}}},"platforms":["capi"],"recent":{"capi/create/network":[120,60],"capi/create/remaining_nodes":[540]}}}');
CREATE TABLE names (name TEXT NOT NULL, subject INTEGER NOT NULL, PRIMARY KEY (name, subject)) WITHOUT ROWID;
INSERT INTO "names" VALUES('fine',1);
INSERT INTO "names" VALUES('gone',0);
INSERT INTO "names" VALUES('stuck',2);
CREATE TABLE subjects (id INTEGER PRIMARY KEY, about TEXT NOT NULL, track TEXT);
INSERT INTO "subjects" VALUES(0,'{"platform":"capi","namespace":"lab","name":"gone"}',NULL);
INSERT INTO "subjects" VALUES(1,'{"platform":"capi","namespace":"lab","name":"fine"}','{"id":1,"key":{"kind":"Cluster","namespace":"lab","name":"fine"},"about":{"platform":"capi","namespace":"lab","name":"fine"},"uid":"fine-7","size":3,"paused":false,"operation":null,"last":{"operation":{"kind":"create","began":"2026-03-02T10:07:00Z","goal":["",3],"is_counted":true,"was_paused":false,"puts_to_use":false,"stage":null,"finished":["network","remaining_nodes"],"cause":"","owner":null},"ended":"2026-03-02T10:17:00Z","is_still_failed":false},"incident":null,"last_incident_ended":null}');
INSERT INTO "subjects" VALUES(2,'{"platform":"capi","namespace":"lab","name":"stuck"}','{"id":2,"key":{"kind":"Cluster","namespace":"lab","name":"stuck"},"about":{"platform":"capi","namespace":"lab","name":"stuck"},"uid":"stuck-20","size":null,"paused":false,"operation":{"kind":"create","began":"2026-03-02T10:20:00Z","goal":["",3],"is_counted":false,"was_paused":false,"puts_to_use":false,"stage":{"name":"remaining_nodes","began":"2026-03-02T10:22:00Z","error":"image_not_found","was_paused":false},"finished":["network"],"cause":"image_not_found","owner":"operator"},"last":null,"incident":{"began":"2026-03-02T10:22:00Z","stage":"remaining_nodes","impact":"blocked","causes":[{"cause":"image_not_found","owner":"operator","message":"the words of image_not_found","seconds":0}],"cause_since":"2026-03-02T10:22:00Z"},"last_incident_ended":null}');
CREATE INDEX present_subjects ON subjects (id) WHERE track IS NOT NULL;
CREATE INDEX entries_by_subject ON entries (subject);
CREATE INDEX entries_by_event ON entries (event, recorded);
COMMIT;
