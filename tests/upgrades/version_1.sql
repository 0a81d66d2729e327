BEGIN TRANSACTION;
CREATE TABLE "account_emailaddress" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "verified" bool NOT NULL, "primary" bool NOT NULL, "user_id" bigint NOT NULL REFERENCES "accounts_user" ("id") DEFERRABLE INITIALLY DEFERRED, "email" varchar(254) NOT NULL);
CREATE TABLE "account_emailconfirmation" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "created" datetime NOT NULL, "sent" datetime NULL, "key" varchar(64) NOT NULL UNIQUE, "email_address_id" integer NOT NULL REFERENCES "account_emailaddress" ("id") DEFERRABLE INITIALLY DEFERRED);
CREATE TABLE "accounts_apikey" ("id" char(32) NOT NULL PRIMARY KEY, "name" varchar(100) NOT NULL, "access" varchar(16) NOT NULL, "prefix" varchar(16) NOT NULL, "token_hash" varchar(64) NOT NULL UNIQUE, "created_at" datetime NOT NULL, "last_used_at" datetime NULL, "expires_at" datetime NULL, "revoked_at" datetime NULL, "maker_id" bigint NULL REFERENCES "accounts_user" ("id") DEFERRABLE INITIALLY DEFERRED, "organization_id" char(32) NOT NULL REFERENCES "accounts_organization" ("id") DEFERRABLE INITIALLY DEFERRED, "project_id" char(32) NULL REFERENCES "accounts_project" ("id") DEFERRABLE INITIALLY DEFERRED);
INSERT INTO "accounts_apikey" VALUES('8e1e517d53f944629f5eb215a9fbb769','Bootstrap','write','cok_QaaC9N','afab31937fc13613bcea392c50bc6d3b9f4ded25250ea715221c33519200cdb8','2026-12-25 15:38:02.673800','2026-12-25 15:38:14.186253',NULL,NULL,1,'b394fcb82a984bea8a994f10a8a0c0f6',NULL);
INSERT INTO "accounts_apikey" VALUES('5476a1d2cb5e4668817ceeddea975f02','Night run','agent','cok_bRpZAI','21e4bd4b350b07dcb7f5712ffd5c99653800bf73140b8af3a8ce13a208b2d96a','2026-12-25 15:38:07.534795','2026-12-25 15:38:07.551535',NULL,NULL,1,'b394fcb82a984bea8a994f10a8a0c0f6','9ca2dcbd7ad940d2bd7792ade5f9814f');
INSERT INTO "accounts_apikey" VALUES('f64207efcf374cd39f237659d35630af','Old','agent','cok_AHuKLW','802b017841404db2e564f624735d0798d994ac689e5bb1f33910bae457aabf6f','2026-12-25 15:38:07.566420',NULL,NULL,'2026-12-25 15:38:07.587323',NULL,'b394fcb82a984bea8a994f10a8a0c0f6',NULL);
CREATE TABLE "accounts_invitation" ("id" char(32) NOT NULL PRIMARY KEY, "email" varchar(254) NOT NULL, "role" varchar(16) NOT NULL, "token_hash" varchar(64) NOT NULL UNIQUE, "created_at" datetime NOT NULL, "expires_at" datetime NOT NULL, "invited_by_id" bigint NOT NULL REFERENCES "accounts_user" ("id") DEFERRABLE INITIALLY DEFERRED, "organization_id" char(32) NOT NULL REFERENCES "accounts_organization" ("id") DEFERRABLE INITIALLY DEFERRED, "mailed" bool DEFAULT 0 NOT NULL);
INSERT INTO "accounts_invitation" VALUES('60132b141ef14e20a23f644ad8d1f7dd','invited@example.com','member','0596c7e444423c22086a979298ad435fe60c5f0db49aa718b26e1053d8e42088','2026-12-25 15:38:08.833752','2027-01-01 15:38:08.833687',1,'b394fcb82a984bea8a994f10a8a0c0f6',0);
CREATE TABLE "accounts_membership" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "role" varchar(16) NOT NULL, "created_at" datetime NOT NULL, "user_id" bigint NOT NULL REFERENCES "accounts_user" ("id") DEFERRABLE INITIALLY DEFERRED, "organization_id" char(32) NOT NULL REFERENCES "accounts_organization" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "one_membership" UNIQUE ("organization_id", "user_id"));
INSERT INTO "accounts_membership" VALUES(1,'admin','2026-12-25 15:38:02.668256',1,'b394fcb82a984bea8a994f10a8a0c0f6');
INSERT INTO "accounts_membership" VALUES(2,'reviewer','2026-12-25 15:38:08.823695',2,'b394fcb82a984bea8a994f10a8a0c0f6');
CREATE TABLE "accounts_organization" ("id" char(32) NOT NULL PRIMARY KEY, "name" varchar(100) NOT NULL, "short_id" varchar(50) NOT NULL UNIQUE, "created_at" datetime NOT NULL);
INSERT INTO "accounts_organization" VALUES('b394fcb82a984bea8a994f10a8a0c0f6','Acme','acme','2026-12-25 15:38:02.667793');
CREATE TABLE "accounts_project" ("id" char(32) NOT NULL PRIMARY KEY, "name" varchar(100) NOT NULL, "short_id" varchar(50) NOT NULL, "url" text NOT NULL, "project_type" varchar(40) NOT NULL, "description" text NOT NULL, "created_at" datetime NOT NULL, "organization_id" char(32) NOT NULL REFERENCES "accounts_organization" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "one_short_id" UNIQUE ("organization_id", "short_id"));
INSERT INTO "accounts_project" VALUES('9ca2dcbd7ad940d2bd7792ade5f9814f','Shop','shop','','web','','2026-12-25 15:38:02.669738','b394fcb82a984bea8a994f10a8a0c0f6');
CREATE TABLE "accounts_user" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "password" varchar(128) NOT NULL, "last_login" datetime NULL, "email" varchar(254) NOT NULL UNIQUE, "name" varchar(100) NOT NULL, "is_active" bool NOT NULL, "created_at" datetime NOT NULL, "email_confirmed" bool DEFAULT 0 NOT NULL);
INSERT INTO "accounts_user" VALUES(1,'pbkdf2_sha256$1000000$dJgikcL9aHJg4Bs8WCc6zK$RA0r252Ew+jPcivixS9CpPkyYEKbrkGGZgT57nd75Kc=',NULL,'admin@example.com','',1,'2026-12-25 15:38:02.034171',1);
INSERT INTO "accounts_user" VALUES(2,'pbkdf2_sha256$1000000$KkAruJZRsqMSQNMuNaNlWg$n7lpciwvimLi52wRlC6m92I1zycw6WFZ0HPKL645ZO0=',NULL,'reviewer@example.com','',1,'2026-12-25 15:38:07.757322',0);
CREATE TABLE "auth_group" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "name" varchar(150) NOT NULL UNIQUE);
CREATE TABLE "auth_group_permissions" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "group_id" integer NOT NULL REFERENCES "auth_group" ("id") DEFERRABLE INITIALLY DEFERRED, "permission_id" integer NOT NULL REFERENCES "auth_permission" ("id") DEFERRABLE INITIALLY DEFERRED);
CREATE TABLE "auth_permission" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "content_type_id" integer NOT NULL REFERENCES "django_content_type" ("id") DEFERRABLE INITIALLY DEFERRED, "codename" varchar(100) NOT NULL, "name" varchar(255) NOT NULL);
INSERT INTO "auth_permission" VALUES(1,1,'add_user','Can add user');
INSERT INTO "auth_permission" VALUES(2,1,'change_user','Can change user');
INSERT INTO "auth_permission" VALUES(3,1,'delete_user','Can delete user');
INSERT INTO "auth_permission" VALUES(4,1,'view_user','Can view user');
INSERT INTO "auth_permission" VALUES(5,2,'add_organization','Can add organization');
INSERT INTO "auth_permission" VALUES(6,2,'change_organization','Can change organization');
INSERT INTO "auth_permission" VALUES(7,2,'delete_organization','Can delete organization');
INSERT INTO "auth_permission" VALUES(8,2,'view_organization','Can view organization');
INSERT INTO "auth_permission" VALUES(9,3,'add_invitation','Can add invitation');
INSERT INTO "auth_permission" VALUES(10,3,'change_invitation','Can change invitation');
INSERT INTO "auth_permission" VALUES(11,3,'delete_invitation','Can delete invitation');
INSERT INTO "auth_permission" VALUES(12,3,'view_invitation','Can view invitation');
INSERT INTO "auth_permission" VALUES(13,4,'add_project','Can add project');
INSERT INTO "auth_permission" VALUES(14,4,'change_project','Can change project');
INSERT INTO "auth_permission" VALUES(15,4,'delete_project','Can delete project');
INSERT INTO "auth_permission" VALUES(16,4,'view_project','Can view project');
INSERT INTO "auth_permission" VALUES(17,5,'add_apikey','Can add api key');
INSERT INTO "auth_permission" VALUES(18,5,'change_apikey','Can change api key');
INSERT INTO "auth_permission" VALUES(19,5,'delete_apikey','Can delete api key');
INSERT INTO "auth_permission" VALUES(20,5,'view_apikey','Can view api key');
INSERT INTO "auth_permission" VALUES(21,6,'add_membership','Can add membership');
INSERT INTO "auth_permission" VALUES(22,6,'change_membership','Can change membership');
INSERT INTO "auth_permission" VALUES(23,6,'delete_membership','Can delete membership');
INSERT INTO "auth_permission" VALUES(24,6,'view_membership','Can view membership');
INSERT INTO "auth_permission" VALUES(25,7,'add_scope','Can add scope');
INSERT INTO "auth_permission" VALUES(26,7,'change_scope','Can change scope');
INSERT INTO "auth_permission" VALUES(27,7,'delete_scope','Can delete scope');
INSERT INTO "auth_permission" VALUES(28,7,'view_scope','Can view scope');
INSERT INTO "auth_permission" VALUES(29,8,'add_memory','Can add memory');
INSERT INTO "auth_permission" VALUES(30,8,'change_memory','Can change memory');
INSERT INTO "auth_permission" VALUES(31,8,'delete_memory','Can delete memory');
INSERT INTO "auth_permission" VALUES(32,8,'view_memory','Can view memory');
INSERT INTO "auth_permission" VALUES(33,9,'add_knowledgefile','Can add knowledge file');
INSERT INTO "auth_permission" VALUES(34,9,'change_knowledgefile','Can change knowledge file');
INSERT INTO "auth_permission" VALUES(35,9,'delete_knowledgefile','Can delete knowledge file');
INSERT INTO "auth_permission" VALUES(36,9,'view_knowledgefile','Can view knowledge file');
INSERT INTO "auth_permission" VALUES(37,10,'add_event','Can add event');
INSERT INTO "auth_permission" VALUES(38,10,'change_event','Can change event');
INSERT INTO "auth_permission" VALUES(39,10,'delete_event','Can delete event');
INSERT INTO "auth_permission" VALUES(40,10,'view_event','Can view event');
INSERT INTO "auth_permission" VALUES(41,11,'add_allowedsecret','Can add allowed secret');
INSERT INTO "auth_permission" VALUES(42,11,'change_allowedsecret','Can change allowed secret');
INSERT INTO "auth_permission" VALUES(43,11,'delete_allowedsecret','Can delete allowed secret');
INSERT INTO "auth_permission" VALUES(44,11,'view_allowedsecret','Can view allowed secret');
INSERT INTO "auth_permission" VALUES(45,12,'add_filerevision','Can add file revision');
INSERT INTO "auth_permission" VALUES(46,12,'change_filerevision','Can change file revision');
INSERT INTO "auth_permission" VALUES(47,12,'delete_filerevision','Can delete file revision');
INSERT INTO "auth_permission" VALUES(48,12,'view_filerevision','Can view file revision');
INSERT INTO "auth_permission" VALUES(49,13,'add_revision','Can add revision');
INSERT INTO "auth_permission" VALUES(50,13,'change_revision','Can change revision');
INSERT INTO "auth_permission" VALUES(51,13,'delete_revision','Can delete revision');
INSERT INTO "auth_permission" VALUES(52,13,'view_revision','Can view revision');
INSERT INTO "auth_permission" VALUES(53,14,'add_lastsent','Can add last sent');
INSERT INTO "auth_permission" VALUES(54,14,'change_lastsent','Can change last sent');
INSERT INTO "auth_permission" VALUES(55,14,'delete_lastsent','Can delete last sent');
INSERT INTO "auth_permission" VALUES(56,14,'view_lastsent','Can view last sent');
INSERT INTO "auth_permission" VALUES(57,15,'add_receipt','Can add receipt');
INSERT INTO "auth_permission" VALUES(58,15,'change_receipt','Can change receipt');
INSERT INTO "auth_permission" VALUES(59,15,'delete_receipt','Can delete receipt');
INSERT INTO "auth_permission" VALUES(60,15,'view_receipt','Can view receipt');
INSERT INTO "auth_permission" VALUES(61,16,'add_codemap','Can add code map');
INSERT INTO "auth_permission" VALUES(62,16,'change_codemap','Can change code map');
INSERT INTO "auth_permission" VALUES(63,16,'delete_codemap','Can delete code map');
INSERT INTO "auth_permission" VALUES(64,16,'view_codemap','Can view code map');
INSERT INTO "auth_permission" VALUES(65,17,'add_finding','Can add finding');
INSERT INTO "auth_permission" VALUES(66,17,'change_finding','Can change finding');
INSERT INTO "auth_permission" VALUES(67,17,'delete_finding','Can delete finding');
INSERT INTO "auth_permission" VALUES(68,17,'view_finding','Can view finding');
INSERT INTO "auth_permission" VALUES(69,18,'add_decision','Can add decision');
INSERT INTO "auth_permission" VALUES(70,18,'change_decision','Can change decision');
INSERT INTO "auth_permission" VALUES(71,18,'delete_decision','Can delete decision');
INSERT INTO "auth_permission" VALUES(72,18,'view_decision','Can view decision');
INSERT INTO "auth_permission" VALUES(73,19,'add_flag','Can add flag');
INSERT INTO "auth_permission" VALUES(74,19,'change_flag','Can change flag');
INSERT INTO "auth_permission" VALUES(75,19,'delete_flag','Can delete flag');
INSERT INTO "auth_permission" VALUES(76,19,'view_flag','Can view flag');
INSERT INTO "auth_permission" VALUES(77,20,'add_pair','Can add pair');
INSERT INTO "auth_permission" VALUES(78,20,'change_pair','Can change pair');
INSERT INTO "auth_permission" VALUES(79,20,'delete_pair','Can delete pair');
INSERT INTO "auth_permission" VALUES(80,20,'view_pair','Can view pair');
INSERT INTO "auth_permission" VALUES(81,21,'add_storedvector','Can add stored vector');
INSERT INTO "auth_permission" VALUES(82,21,'change_storedvector','Can change stored vector');
INSERT INTO "auth_permission" VALUES(83,21,'delete_storedvector','Can delete stored vector');
INSERT INTO "auth_permission" VALUES(84,21,'view_storedvector','Can view stored vector');
INSERT INTO "auth_permission" VALUES(85,22,'add_logentry','Can add log entry');
INSERT INTO "auth_permission" VALUES(86,22,'change_logentry','Can change log entry');
INSERT INTO "auth_permission" VALUES(87,22,'delete_logentry','Can delete log entry');
INSERT INTO "auth_permission" VALUES(88,22,'view_logentry','Can view log entry');
INSERT INTO "auth_permission" VALUES(89,23,'add_permission','Can add permission');
INSERT INTO "auth_permission" VALUES(90,23,'change_permission','Can change permission');
INSERT INTO "auth_permission" VALUES(91,23,'delete_permission','Can delete permission');
INSERT INTO "auth_permission" VALUES(92,23,'view_permission','Can view permission');
INSERT INTO "auth_permission" VALUES(93,24,'add_group','Can add group');
INSERT INTO "auth_permission" VALUES(94,24,'change_group','Can change group');
INSERT INTO "auth_permission" VALUES(95,24,'delete_group','Can delete group');
INSERT INTO "auth_permission" VALUES(96,24,'view_group','Can view group');
INSERT INTO "auth_permission" VALUES(97,25,'add_contenttype','Can add content type');
INSERT INTO "auth_permission" VALUES(98,25,'change_contenttype','Can change content type');
INSERT INTO "auth_permission" VALUES(99,25,'delete_contenttype','Can delete content type');
INSERT INTO "auth_permission" VALUES(100,25,'view_contenttype','Can view content type');
INSERT INTO "auth_permission" VALUES(101,26,'add_session','Can add session');
INSERT INTO "auth_permission" VALUES(102,26,'change_session','Can change session');
INSERT INTO "auth_permission" VALUES(103,26,'delete_session','Can delete session');
INSERT INTO "auth_permission" VALUES(104,26,'view_session','Can view session');
INSERT INTO "auth_permission" VALUES(105,27,'add_emailaddress','Can add email address');
INSERT INTO "auth_permission" VALUES(106,27,'change_emailaddress','Can change email address');
INSERT INTO "auth_permission" VALUES(107,27,'delete_emailaddress','Can delete email address');
INSERT INTO "auth_permission" VALUES(108,27,'view_emailaddress','Can view email address');
INSERT INTO "auth_permission" VALUES(109,28,'add_emailconfirmation','Can add email confirmation');
INSERT INTO "auth_permission" VALUES(110,28,'change_emailconfirmation','Can change email confirmation');
INSERT INTO "auth_permission" VALUES(111,28,'delete_emailconfirmation','Can delete email confirmation');
INSERT INTO "auth_permission" VALUES(112,28,'view_emailconfirmation','Can view email confirmation');
CREATE TABLE "cache" (
    "cache_key" varchar(255) NOT NULL PRIMARY KEY,
    "value" text NOT NULL,
    "expires" datetime NOT NULL
);
CREATE TABLE "django_admin_log" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "object_id" text NULL, "object_repr" varchar(200) NOT NULL, "action_flag" smallint unsigned NOT NULL CHECK ("action_flag" >= 0), "change_message" text NOT NULL, "content_type_id" integer NULL REFERENCES "django_content_type" ("id") DEFERRABLE INITIALLY DEFERRED, "user_id" bigint NOT NULL REFERENCES "accounts_user" ("id") DEFERRABLE INITIALLY DEFERRED, "action_time" datetime NOT NULL);
CREATE TABLE "django_content_type" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "app_label" varchar(100) NOT NULL, "model" varchar(100) NOT NULL);
INSERT INTO "django_content_type" VALUES(1,'accounts','user');
INSERT INTO "django_content_type" VALUES(2,'accounts','organization');
INSERT INTO "django_content_type" VALUES(3,'accounts','invitation');
INSERT INTO "django_content_type" VALUES(4,'accounts','project');
INSERT INTO "django_content_type" VALUES(5,'accounts','apikey');
INSERT INTO "django_content_type" VALUES(6,'accounts','membership');
INSERT INTO "django_content_type" VALUES(7,'memory','scope');
INSERT INTO "django_content_type" VALUES(8,'memory','memory');
INSERT INTO "django_content_type" VALUES(9,'memory','knowledgefile');
INSERT INTO "django_content_type" VALUES(10,'memory','event');
INSERT INTO "django_content_type" VALUES(11,'memory','allowedsecret');
INSERT INTO "django_content_type" VALUES(12,'memory','filerevision');
INSERT INTO "django_content_type" VALUES(13,'memory','revision');
INSERT INTO "django_content_type" VALUES(14,'memory','lastsent');
INSERT INTO "django_content_type" VALUES(15,'memory','receipt');
INSERT INTO "django_content_type" VALUES(16,'memory','codemap');
INSERT INTO "django_content_type" VALUES(17,'memory','finding');
INSERT INTO "django_content_type" VALUES(18,'memory','decision');
INSERT INTO "django_content_type" VALUES(19,'memory','flag');
INSERT INTO "django_content_type" VALUES(20,'memory','pair');
INSERT INTO "django_content_type" VALUES(21,'memory','storedvector');
INSERT INTO "django_content_type" VALUES(22,'admin','logentry');
INSERT INTO "django_content_type" VALUES(23,'auth','permission');
INSERT INTO "django_content_type" VALUES(24,'auth','group');
INSERT INTO "django_content_type" VALUES(25,'contenttypes','contenttype');
INSERT INTO "django_content_type" VALUES(26,'sessions','session');
INSERT INTO "django_content_type" VALUES(27,'account','emailaddress');
INSERT INTO "django_content_type" VALUES(28,'account','emailconfirmation');
CREATE TABLE "django_migrations" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "app" varchar(255) NOT NULL, "name" varchar(255) NOT NULL, "applied" datetime NOT NULL);
INSERT INTO "django_migrations" VALUES(1,'accounts','0001_initial','2026-12-25 15:38:00.344790');
INSERT INTO "django_migrations" VALUES(2,'account','0001_initial','2026-12-25 15:38:00.361660');
INSERT INTO "django_migrations" VALUES(3,'account','0002_email_max_length','2026-12-25 15:38:00.375283');
INSERT INTO "django_migrations" VALUES(4,'account','0003_alter_emailaddress_create_unique_verified_email','2026-12-25 15:38:00.394140');
INSERT INTO "django_migrations" VALUES(5,'account','0004_alter_emailaddress_drop_unique_email','2026-12-25 15:38:00.410368');
INSERT INTO "django_migrations" VALUES(6,'account','0005_emailaddress_idx_upper_email','2026-12-25 15:38:00.423548');
INSERT INTO "django_migrations" VALUES(7,'account','0006_emailaddress_lower','2026-12-25 15:38:00.437889');
INSERT INTO "django_migrations" VALUES(8,'account','0007_emailaddress_idx_email','2026-12-25 15:38:00.459700');
INSERT INTO "django_migrations" VALUES(9,'account','0008_emailaddress_unique_primary_email_fixup','2026-12-25 15:38:00.474316');
INSERT INTO "django_migrations" VALUES(10,'account','0009_emailaddress_unique_primary_email','2026-12-25 15:38:00.486057');
INSERT INTO "django_migrations" VALUES(11,'accounts','0002_cache_table','2026-12-25 15:38:00.505899');
INSERT INTO "django_migrations" VALUES(12,'accounts','0003_confirmed_addresses','2026-12-25 15:38:00.535915');
INSERT INTO "django_migrations" VALUES(13,'contenttypes','0001_initial','2026-12-25 15:38:00.540713');
INSERT INTO "django_migrations" VALUES(14,'admin','0001_initial','2026-12-25 15:38:00.558166');
INSERT INTO "django_migrations" VALUES(15,'admin','0002_logentry_remove_auto_add','2026-12-25 15:38:00.570197');
INSERT INTO "django_migrations" VALUES(16,'admin','0003_logentry_add_action_flag_choices','2026-12-25 15:38:00.584711');
INSERT INTO "django_migrations" VALUES(17,'contenttypes','0002_remove_content_type_name','2026-12-25 15:38:00.608250');
INSERT INTO "django_migrations" VALUES(18,'auth','0001_initial','2026-12-25 15:38:00.671219');
INSERT INTO "django_migrations" VALUES(19,'auth','0002_alter_permission_name_max_length','2026-12-25 15:38:00.698171');
INSERT INTO "django_migrations" VALUES(20,'auth','0003_alter_user_email_max_length','2026-12-25 15:38:00.711612');
INSERT INTO "django_migrations" VALUES(21,'auth','0004_alter_user_username_opts','2026-12-25 15:38:00.721458');
INSERT INTO "django_migrations" VALUES(22,'auth','0005_alter_user_last_login_null','2026-12-25 15:38:00.726903');
INSERT INTO "django_migrations" VALUES(23,'auth','0006_require_contenttypes_0002','2026-12-25 15:38:00.731651');
INSERT INTO "django_migrations" VALUES(24,'auth','0007_alter_validators_add_error_messages','2026-12-25 15:38:00.739598');
INSERT INTO "django_migrations" VALUES(25,'auth','0008_alter_user_username_max_length','2026-12-25 15:38:00.751863');
INSERT INTO "django_migrations" VALUES(26,'auth','0009_alter_user_last_name_max_length','2026-12-25 15:38:00.761725');
INSERT INTO "django_migrations" VALUES(27,'auth','0010_alter_group_name_max_length','2026-12-25 15:38:00.785164');
INSERT INTO "django_migrations" VALUES(28,'auth','0011_update_proxy_permissions','2026-12-25 15:38:00.800488');
INSERT INTO "django_migrations" VALUES(29,'auth','0012_alter_user_first_name_max_length','2026-12-25 15:38:00.812163');
INSERT INTO "django_migrations" VALUES(30,'memory','0001_initial','2026-12-25 15:38:01.195138');
INSERT INTO "django_migrations" VALUES(31,'memory','0002_receipts','2026-12-25 15:38:01.271292');
INSERT INTO "django_migrations" VALUES(32,'memory','0003_knowledge','2026-12-25 15:38:01.383170');
INSERT INTO "django_migrations" VALUES(33,'memory','0004_review','2026-12-25 15:38:01.632820');
INSERT INTO "django_migrations" VALUES(34,'memory','0005_vectors','2026-12-25 15:38:01.759733');
INSERT INTO "django_migrations" VALUES(35,'memory','0006_listing_indexes','2026-12-25 15:38:01.814712');
INSERT INTO "django_migrations" VALUES(36,'sessions','0001_initial','2026-12-25 15:38:01.824542');
CREATE TABLE "django_session" ("session_key" varchar(40) NOT NULL PRIMARY KEY, "session_data" text NOT NULL, "expire_date" datetime NOT NULL);
CREATE TABLE "memory_allowedsecret" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "fingerprint" varchar(64) NOT NULL, "created_at" datetime NOT NULL, "allowed_by_id" bigint NULL REFERENCES "accounts_user" ("id") DEFERRABLE INITIALLY DEFERRED, "organization_id" char(32) NOT NULL REFERENCES "accounts_organization" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "one_allowed_secret" UNIQUE ("organization_id", "fingerprint"));
INSERT INTO "memory_allowedsecret" VALUES(1,'0c8a5e438a3d6d36f9a5fdea2e6b134c272c18faa546379b8bba7933bb291f5a','2026-12-25 15:38:09.068561',1,'b394fcb82a984bea8a994f10a8a0c0f6');
CREATE TABLE "memory_codemap" ("version" integer unsigned NOT NULL CHECK ("version" >= 0), "editor" text NOT NULL, "door" varchar(16) NOT NULL, "updated_at" datetime NOT NULL, "id" char(32) NOT NULL PRIMARY KEY, "repo" varchar(100) NOT NULL, "data" text NOT NULL CHECK ((JSON_VALID("data") OR "data" IS NULL)), "vanished" text NOT NULL CHECK ((JSON_VALID("vanished") OR "vanished" IS NULL)), "scope_id" char(32) NOT NULL REFERENCES "memory_scope" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "one_map_a_repo" UNIQUE ("scope_id", "repo"));
INSERT INTO "memory_codemap" VALUES(2,'admin@example.com','web','2026-12-25 15:38:09.490151','e92f11d0396a49a783e00ed465ee4516','web','{"routes": [{"methods": ["GET"], "path": "/shop/cart", "auth": "x", "file": "a.py", "line": 1}], "models": [], "components": [], "warnings": []}','[{"kind": "route", "name": "/cart", "file": "a.py", "version": 2, "resembles": "/shop/cart"}]','e9d8c119a5f84f0f9ad9e48af3604fc4');
CREATE TABLE "memory_decision" ("id" char(32) NOT NULL PRIMARY KEY, "reason" varchar(16) NOT NULL, "item" varchar(32) NOT NULL, "created_at" datetime NOT NULL, "memory_id" char(32) NULL REFERENCES "memory_memory" ("id") DEFERRABLE INITIALLY DEFERRED, "scope_id" char(32) NOT NULL REFERENCES "memory_scope" ("id") DEFERRABLE INITIALLY DEFERRED);
INSERT INTO "memory_decision" VALUES('5189d2771f2f4bce94ff91762c72bb10','stale','','2026-12-25 15:38:09.587044','a496107166ad462f84dd6363cfd14f51','e9d8c119a5f84f0f9ad9e48af3604fc4');
INSERT INTO "memory_decision" VALUES('ce48adb7a329482880da139411f5f1ea','duplicate','1492cf8b744b3b24812b37619e1b94cb','2026-12-25 15:38:09.626787','7548eccd5ec9402d9dde9abaf381d32d','e9d8c119a5f84f0f9ad9e48af3604fc4');
CREATE TABLE "memory_event" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "scope_version" bigint unsigned NOT NULL CHECK ("scope_version" >= 0), "batch" char(32) NOT NULL, "action" varchar(16) NOT NULL, "need" varchar(16) NOT NULL, "actor" text NOT NULL, "door" varchar(16) NOT NULL, "created_at" datetime NOT NULL, "subject" varchar(16) NOT NULL, "subject_id" char(32) NOT NULL, "before" text NULL CHECK ((JSON_VALID("before") OR "before" IS NULL)), "after" text NULL CHECK ((JSON_VALID("after") OR "after" IS NULL)), "key_id" char(32) NULL REFERENCES "accounts_apikey" ("id") DEFERRABLE INITIALLY DEFERRED, "user_id" bigint NULL REFERENCES "accounts_user" ("id") DEFERRABLE INITIALLY DEFERRED, "scope_id" char(32) NOT NULL REFERENCES "memory_scope" ("id") DEFERRABLE INITIALLY DEFERRED);
INSERT INTO "memory_event" VALUES(1,1,'1d87d6ccb35746fe9f35e0dc04abb218','create','WRITE','admin@example.com','web','2026-12-25 15:38:08.843940','memory','87b2d7cf202a45efac60c1cfd6b4b864',NULL,'{"scope": "ad4a281a-d8e9-481c-83b4-42d757ade16b", "status": "active", "archive_reason": "", "version": 1}',NULL,1,'ad4a281ad8e9481c83b442d757ade16b');
INSERT INTO "memory_event" VALUES(2,2,'b14c245f5a6e44c5b21759eb1ccd4e3d','edit','WRITE','admin@example.com','web','2026-12-25 15:38:08.878397','knowledgefile','2f4aedc7568d43b885b575d7194ac607',NULL,'{"version": 1, "trashed": false, "rules_source": false}',NULL,1,'ad4a281ad8e9481c83b442d757ade16b');
INSERT INTO "memory_event" VALUES(3,1,'aa3a120e0cd44940a2629291ca11c46e','create','WRITE','admin@example.com','web','2026-12-25 15:38:08.897419','memory','a496107166ad462f84dd6363cfd14f51',NULL,'{"scope": "e9d8c119-a5f8-4f0f-9ad9-e48af3604fc4", "status": "active", "archive_reason": "", "version": 1}',NULL,1,'e9d8c119a5f84f0f9ad9e48af3604fc4');
INSERT INTO "memory_event" VALUES(4,2,'6f7431e701ed470c9a7daed506451652','edit','WRITE','admin@example.com','web','2026-12-25 15:38:08.922725','memory','a496107166ad462f84dd6363cfd14f51','{"scope": "e9d8c119-a5f8-4f0f-9ad9-e48af3604fc4", "status": "active", "archive_reason": "", "version": 1}','{"scope": "e9d8c119-a5f8-4f0f-9ad9-e48af3604fc4", "status": "active", "archive_reason": "", "version": 2}',NULL,1,'e9d8c119a5f84f0f9ad9e48af3604fc4');
INSERT INTO "memory_event" VALUES(5,3,'41bfca383b9543d8bb203c0404190e6d','create','WRITE','admin@example.com','web','2026-12-25 15:38:08.984918','memory','f931c8b9b829401f8f92b19e83588d5d',NULL,'{"scope": "e9d8c119-a5f8-4f0f-9ad9-e48af3604fc4", "status": "active", "archive_reason": "", "version": 1}',NULL,1,'e9d8c119a5f84f0f9ad9e48af3604fc4');
INSERT INTO "memory_event" VALUES(6,4,'17280533b24843e6a5b736629e0b3b24','archive','ARCHIVE','admin@example.com','web','2026-12-25 15:38:09.016696','memory','f931c8b9b829401f8f92b19e83588d5d','{"scope": "e9d8c119-a5f8-4f0f-9ad9-e48af3604fc4", "status": "active", "archive_reason": "", "version": 1}','{"scope": "e9d8c119-a5f8-4f0f-9ad9-e48af3604fc4", "status": "archived", "archive_reason": "person", "version": 1}',NULL,1,'e9d8c119a5f84f0f9ad9e48af3604fc4');
INSERT INTO "memory_event" VALUES(7,5,'66d7481e75954bf28fa811cbb00596e1','create','WRITE','admin@example.com','web','2026-12-25 15:38:09.039815','memory','68e13978fd584f4d9a7c531e0e04d2ea',NULL,'{"scope": "e9d8c119-a5f8-4f0f-9ad9-e48af3604fc4", "status": "active", "archive_reason": "", "version": 1}',NULL,1,'e9d8c119a5f84f0f9ad9e48af3604fc4');
INSERT INTO "memory_event" VALUES(8,6,'2e8e269826ff46c585621b0760d69210','delete','WRITE','admin@example.com','web','2026-12-25 15:38:09.048913','memory','68e13978fd584f4d9a7c531e0e04d2ea','{"scope": "e9d8c119-a5f8-4f0f-9ad9-e48af3604fc4", "status": "active", "archive_reason": "", "version": 1}','{"scope": "e9d8c119-a5f8-4f0f-9ad9-e48af3604fc4", "status": "trashed", "archive_reason": "", "version": 1}',NULL,1,'e9d8c119a5f84f0f9ad9e48af3604fc4');
INSERT INTO "memory_event" VALUES(9,7,'06b12201fc3848ddadda78fa6f3ddbd9','create','WRITE','admin@example.com','web','2026-12-25 15:38:09.067801','memory','29113f89f92b462d92e2eab597a881ca',NULL,'{"scope": "e9d8c119-a5f8-4f0f-9ad9-e48af3604fc4", "status": "active", "archive_reason": "", "version": 1}',NULL,1,'e9d8c119a5f84f0f9ad9e48af3604fc4');
INSERT INTO "memory_event" VALUES(10,8,'f02996d9099b47a3b1790b6c0286d076','erase','ADMINISTER','admin@example.com','web','2026-12-25 15:38:09.088258','memory','29113f89f92b462d92e2eab597a881ca','{"scope": "e9d8c119-a5f8-4f0f-9ad9-e48af3604fc4", "status": "active", "archive_reason": "", "version": 1}',NULL,NULL,1,'e9d8c119a5f84f0f9ad9e48af3604fc4');
INSERT INTO "memory_event" VALUES(11,9,'162c8a2ad22245579f94c622eaa6fae9','edit','WRITE','admin@example.com','web','2026-12-25 15:38:09.111831','knowledgefile','e7507fe6813b402dbcfc33ee7d2b34f3',NULL,'{"version": 1, "trashed": false, "rules_source": false}',NULL,1,'e9d8c119a5f84f0f9ad9e48af3604fc4');
INSERT INTO "memory_event" VALUES(12,10,'e5a538cc30934879b56c60a133842b6d','edit','WRITE','admin@example.com','web','2026-12-25 15:38:09.129906','knowledgefile','e7507fe6813b402dbcfc33ee7d2b34f3','{"version": 1, "trashed": false, "rules_source": false}','{"version": 2, "trashed": false, "rules_source": false}',NULL,1,'e9d8c119a5f84f0f9ad9e48af3604fc4');
INSERT INTO "memory_event" VALUES(13,11,'34667f781a0949a48ad1cafb0121551d','edit','REPORT','admin@example.com','web','2026-12-25 15:38:09.153371','knowledgefile','62c6441e1df04ff9b58e4287ac35bc7a',NULL,'{"version": 1, "trashed": false, "rules_source": false}',NULL,1,'e9d8c119a5f84f0f9ad9e48af3604fc4');
INSERT INTO "memory_event" VALUES(14,12,'426e24f2ce624a1fa7aabe64fc53e916','edit','REPORT','admin@example.com','web','2026-12-25 15:38:09.167726','knowledgefile','6f24d6851eb84e92b35cfaa184c47ae6',NULL,'{"version": 1, "trashed": false, "rules_source": false}',NULL,1,'e9d8c119a5f84f0f9ad9e48af3604fc4');
INSERT INTO "memory_event" VALUES(15,13,'e0182a715b4b42e3a8d81f3d04685df7','delete','WRITE','admin@example.com','web','2026-12-25 15:38:09.180869','knowledgefile','6f24d6851eb84e92b35cfaa184c47ae6','{"version": 1, "trashed": false, "rules_source": false}','{"version": 1, "trashed": true, "rules_source": false}',NULL,1,'e9d8c119a5f84f0f9ad9e48af3604fc4');
INSERT INTO "memory_event" VALUES(16,14,'0c8fee9afacc402b83d542e7a340518c','report','REPORT','Night run (key)','rest','2026-12-25 15:38:09.203781','finding','81b50179dec84f2dbaea434932e880b3',NULL,'{"status": "question"}','5476a1d2cb5e4668817ceeddea975f02',NULL,'e9d8c119a5f84f0f9ad9e48af3604fc4');
INSERT INTO "memory_event" VALUES(17,15,'6c63534f9f52474c99e04afeffd8815a','create','WRITE','admin@example.com','web','2026-12-25 15:38:09.226000','memory','24985be45497450dada182632c87ac76',NULL,'{"scope": "e9d8c119-a5f8-4f0f-9ad9-e48af3604fc4", "status": "active", "archive_reason": "", "version": 1}',NULL,1,'e9d8c119a5f84f0f9ad9e48af3604fc4');
INSERT INTO "memory_event" VALUES(18,16,'4d048444b1584060aad85124cdcde5bd','flag','REPORT','Night run (key)','rest','2026-12-25 15:38:09.249499','flag','ea53caf9f1a84db586e5da640299c6f2',NULL,'{"memory": "24985be4-5497-450d-ada1-82632c87ac76"}','5476a1d2cb5e4668817ceeddea975f02',NULL,'e9d8c119a5f84f0f9ad9e48af3604fc4');
INSERT INTO "memory_event" VALUES(19,17,'7c91836ce7aa4100b95a5d76b0eda0d2','create','WRITE','admin@example.com','web','2026-12-25 15:38:09.275748','memory','df8adef4dc5641e4a3cd35b78dd68d65',NULL,'{"scope": "e9d8c119-a5f8-4f0f-9ad9-e48af3604fc4", "status": "active", "archive_reason": "", "version": 1}',NULL,1,'e9d8c119a5f84f0f9ad9e48af3604fc4');
INSERT INTO "memory_event" VALUES(20,18,'0911e5fa57ce4ee795270080aad39c09','create','WRITE','admin@example.com','web','2026-12-25 15:38:09.304397','memory','d155d1b4dbbe47f78d7abd2be4e83fb9',NULL,'{"scope": "e9d8c119-a5f8-4f0f-9ad9-e48af3604fc4", "status": "active", "archive_reason": "", "version": 1}',NULL,1,'e9d8c119a5f84f0f9ad9e48af3604fc4');
INSERT INTO "memory_event" VALUES(21,19,'80892dbdff2442a0bda0b3f1dfd9bf6c','create','WRITE','admin@example.com','web','2026-12-25 15:38:09.452146','memory','28ec273ae54843ffa9fa027073431524',NULL,'{"scope": "e9d8c119-a5f8-4f0f-9ad9-e48af3604fc4", "status": "active", "archive_reason": "", "version": 1}',NULL,1,'e9d8c119a5f84f0f9ad9e48af3604fc4');
INSERT INTO "memory_event" VALUES(22,20,'1e741045c2e8431a970ca8724f17b1cf','map','WRITE','admin@example.com','web','2026-12-25 15:38:09.468492','codemap','e92f11d0396a49a783e00ed465ee4516',NULL,'{"version": 1}',NULL,1,'e9d8c119a5f84f0f9ad9e48af3604fc4');
INSERT INTO "memory_event" VALUES(23,20,'1e741045c2e8431a970ca8724f17b1cf','map','WRITE','admin@example.com','web','2026-12-25 15:38:09.468492','knowledgefile','74b6db7eca444a17a10efa7a29b75dd1',NULL,'{"version": 1, "trashed": false, "rules_source": false}',NULL,1,'e9d8c119a5f84f0f9ad9e48af3604fc4');
INSERT INTO "memory_event" VALUES(24,20,'1e741045c2e8431a970ca8724f17b1cf','map','WRITE','admin@example.com','web','2026-12-25 15:38:09.468492','knowledgefile','ad44426c43944b0c889bf033d6066b21',NULL,'{"version": 1, "trashed": false, "rules_source": false}',NULL,1,'e9d8c119a5f84f0f9ad9e48af3604fc4');
INSERT INTO "memory_event" VALUES(25,20,'1e741045c2e8431a970ca8724f17b1cf','map','WRITE','admin@example.com','web','2026-12-25 15:38:09.468492','knowledgefile','4fea6aa7fd5e4ea58d72cd1c75fe3e68',NULL,'{"version": 1, "trashed": false, "rules_source": false}',NULL,1,'e9d8c119a5f84f0f9ad9e48af3604fc4');
INSERT INTO "memory_event" VALUES(26,20,'1e741045c2e8431a970ca8724f17b1cf','map','WRITE','admin@example.com','web','2026-12-25 15:38:09.468492','knowledgefile','f95ce11ba98f4278ac835d67e343a9b6',NULL,'{"version": 1, "trashed": false, "rules_source": false}',NULL,1,'e9d8c119a5f84f0f9ad9e48af3604fc4');
INSERT INTO "memory_event" VALUES(27,21,'5e60bf930045404eb5cf2991165b76ca','map','WRITE','admin@example.com','web','2026-12-25 15:38:09.490151','codemap','e92f11d0396a49a783e00ed465ee4516','{"version": 1}','{"version": 2}',NULL,1,'e9d8c119a5f84f0f9ad9e48af3604fc4');
INSERT INTO "memory_event" VALUES(28,21,'5e60bf930045404eb5cf2991165b76ca','map','WRITE','admin@example.com','web','2026-12-25 15:38:09.490151','knowledgefile','74b6db7eca444a17a10efa7a29b75dd1','{"version": 1, "trashed": false, "rules_source": false}','{"version": 2, "trashed": false, "rules_source": false}',NULL,1,'e9d8c119a5f84f0f9ad9e48af3604fc4');
INSERT INTO "memory_event" VALUES(29,21,'5e60bf930045404eb5cf2991165b76ca','map','WRITE','admin@example.com','web','2026-12-25 15:38:09.490151','knowledgefile','ad44426c43944b0c889bf033d6066b21','{"version": 1, "trashed": false, "rules_source": false}','{"version": 2, "trashed": false, "rules_source": false}',NULL,1,'e9d8c119a5f84f0f9ad9e48af3604fc4');
INSERT INTO "memory_event" VALUES(30,22,'794761a03454423ba378d4c51131d6ce','create','WRITE','admin@example.com','web','2026-12-25 15:38:09.515985','memory','7548eccd5ec9402d9dde9abaf381d32d',NULL,'{"scope": "e9d8c119-a5f8-4f0f-9ad9-e48af3604fc4", "status": "active", "archive_reason": "", "version": 1}',NULL,1,'e9d8c119a5f84f0f9ad9e48af3604fc4');
INSERT INTO "memory_event" VALUES(31,23,'7356795ec52c4481b16f8d6ce2f66b46','create','WRITE','admin@example.com','web','2026-12-25 15:38:09.537587','memory','9e34a8a0323e44399ad525ddc3427492',NULL,'{"scope": "e9d8c119-a5f8-4f0f-9ad9-e48af3604fc4", "status": "active", "archive_reason": "", "version": 1}',NULL,1,'e9d8c119a5f84f0f9ad9e48af3604fc4');
INSERT INTO "memory_event" VALUES(32,24,'670f9ac5e59347809e93867777c9a6f5','remember','REPORT','Night run (key)','rest','2026-12-25 15:38:09.561250','memory','125417be758b454983301b827ac94b91',NULL,'{"scope": "e9d8c119-a5f8-4f0f-9ad9-e48af3604fc4", "status": "active", "archive_reason": "", "version": 1}','5476a1d2cb5e4668817ceeddea975f02',NULL,'e9d8c119a5f84f0f9ad9e48af3604fc4');
INSERT INTO "memory_event" VALUES(33,25,'32ae7adfda4f45d194f86b4e21ac1ad6','create','WRITE','admin@example.com','web','2026-12-25 15:38:09.572223','memory','54cb54353a0f4bcc9f335d5d54b1df6d',NULL,'{"scope": "e9d8c119-a5f8-4f0f-9ad9-e48af3604fc4", "status": "active", "archive_reason": "", "version": 1}',NULL,1,'e9d8c119a5f84f0f9ad9e48af3604fc4');
INSERT INTO "memory_event" VALUES(34,26,'b7eb282217ab4078a713ccd68e97a7ea','decide','REVIEW','admin@example.com','web','2026-12-25 15:38:09.587044','decision','5189d2771f2f4bce94ff91762c72bb10',NULL,'{"reason": "stale", "memory": "a4961071-66ad-462f-84dd-6363cfd14f51"}',NULL,1,'e9d8c119a5f84f0f9ad9e48af3604fc4');
INSERT INTO "memory_event" VALUES(35,27,'7758c4ef0c97408e9c14f8bb41f1eca7','decide','REVIEW','admin@example.com','web','2026-12-25 15:38:09.626787','decision','ce48adb7a329482880da139411f5f1ea',NULL,'{"reason": "duplicate", "memory": "7548eccd-5ec9-402d-9dde-9abaf381d32d"}',NULL,1,'e9d8c119a5f84f0f9ad9e48af3604fc4');
CREATE TABLE "memory_filerevision" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "version" integer unsigned NOT NULL CHECK ("version" >= 0), "editor" text NOT NULL, "door" varchar(16) NOT NULL, "updated_at" datetime NOT NULL, "content" text NOT NULL, "by_key" bool NOT NULL, "file_id" char(32) NOT NULL REFERENCES "memory_knowledgefile" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "one_file_revision" UNIQUE ("file_id", "version"));
INSERT INTO "memory_filerevision" VALUES(1,1,'admin@example.com','web','2026-12-25 15:38:09.111831','Carts last an hour.',0,'e7507fe6813b402dbcfc33ee7d2b34f3');
INSERT INTO "memory_filerevision" VALUES(2,1,'admin@example.com','web','2026-12-25 15:38:09.468492','# Routes of `web`

| Methods | Path | Auth | Defined in |
| --- | --- | --- | --- |
| `GET` | `/cart` | `x` | `a.py:1` |',0,'74b6db7eca444a17a10efa7a29b75dd1');
INSERT INTO "memory_filerevision" VALUES(3,1,'admin@example.com','web','2026-12-25 15:38:09.468492','# Auth of `web`

"None detected" means that the parser saw no check. Middleware, a proxy or the handler''s own code may still make one.

## Auth: `x`

| Methods | Path | Defined in |
| --- | --- | --- |
| `GET` | `/cart` | `a.py:1` |',0,'ad44426c43944b0c889bf033d6066b21');
CREATE TABLE "memory_finding" ("id" char(32) NOT NULL PRIMARY KEY, "title" varchar(200) NOT NULL, "detail" text NOT NULL, "rule" text NOT NULL, "status" varchar(16) NOT NULL, "author" text NOT NULL, "run" varchar(200) NOT NULL, "decided_by" text NOT NULL, "created_at" datetime NOT NULL, "updated_at" datetime NOT NULL, "key_id" char(32) NULL REFERENCES "accounts_apikey" ("id") DEFERRABLE INITIALLY DEFERRED, "scope_id" char(32) NOT NULL REFERENCES "memory_scope" ("id") DEFERRABLE INITIALLY DEFERRED);
INSERT INTO "memory_finding" VALUES('81b50179dec84f2dbaea434932e880b3','Cart stays','Full after a day','A cart empties after 30 minutes.','question','Night run (key)','','','2026-12-25 15:38:09.203781','2026-12-25 15:38:09.203781','5476a1d2cb5e4668817ceeddea975f02','e9d8c119a5f84f0f9ad9e48af3604fc4');
CREATE TABLE "memory_flag" ("id" char(32) NOT NULL PRIMARY KEY, "memory_version" integer unsigned NOT NULL CHECK ("memory_version" >= 0), "reason" text NOT NULL, "correction" text NOT NULL, "author" text NOT NULL, "run" varchar(200) NOT NULL, "created_at" datetime NOT NULL, "decision_id" char(32) NULL REFERENCES "memory_decision" ("id") DEFERRABLE INITIALLY DEFERRED, "key_id" char(32) NULL REFERENCES "accounts_apikey" ("id") DEFERRABLE INITIALLY DEFERRED, "memory_id" char(32) NOT NULL REFERENCES "memory_memory" ("id") DEFERRABLE INITIALLY DEFERRED, "scope_id" char(32) NOT NULL REFERENCES "memory_scope" ("id") DEFERRABLE INITIALLY DEFERRED);
INSERT INTO "memory_flag" VALUES('ea53caf9f1a84db586e5da640299c6f2',1,'<b>Refused</b>','The proxy listens on 443','Night run (key)','ci-7','2026-12-25 15:38:09.257910',NULL,'5476a1d2cb5e4668817ceeddea975f02','24985be45497450dada182632c87ac76','e9d8c119a5f84f0f9ad9e48af3604fc4');
CREATE TABLE "memory_knowledgefile" ("version" integer unsigned NOT NULL CHECK ("version" >= 0), "editor" text NOT NULL, "door" varchar(16) NOT NULL, "updated_at" datetime NOT NULL, "content" text NOT NULL, "by_key" bool NOT NULL, "id" char(32) NOT NULL PRIMARY KEY, "path" varchar(255) NOT NULL, "size" integer unsigned NOT NULL CHECK ("size" >= 0), "scope_id" char(32) NOT NULL REFERENCES "memory_scope" ("id") DEFERRABLE INITIALLY DEFERRED, "entry_starts" text NOT NULL CHECK ((JSON_VALID("entry_starts") OR "entry_starts" IS NULL)), "rules_source" bool NOT NULL, "trashed_at" datetime NULL, CONSTRAINT "one_file_a_path" UNIQUE ("scope_id", "path"));
INSERT INTO "memory_knowledgefile" VALUES(1,'admin@example.com','web','2026-12-25 15:38:08.878397','Never test in production.',0,'2f4aedc7568d43b885b575d7194ac607','rules.md',25,'ad4a281ad8e9481c83b442d757ade16b','[]',0,NULL);
INSERT INTO "memory_knowledgefile" VALUES(2,'admin@example.com','web','2026-12-25 15:38:09.129906','A cart empties after 30 minutes.',0,'e7507fe6813b402dbcfc33ee7d2b34f3','rules.md',32,'e9d8c119a5f84f0f9ad9e48af3604fc4','[]',0,NULL);
INSERT INTO "memory_knowledgefile" VALUES(1,'admin@example.com','web','2026-12-25 15:38:09.153371','# Refunds
A refund takes five days.',0,'62c6441e1df04ff9b58e4287ac35bc7a','api.md',35,'e9d8c119a5f84f0f9ad9e48af3604fc4','[]',0,NULL);
INSERT INTO "memory_knowledgefile" VALUES(1,'admin@example.com','web','2026-12-25 15:38:09.167726','Out of date',0,'6f24d6851eb84e92b35cfaa184c47ae6','notes/old.md',11,'e9d8c119a5f84f0f9ad9e48af3604fc4','[]',0,'2026-12-25 15:38:09.180869');
INSERT INTO "memory_knowledgefile" VALUES(2,'admin@example.com','web','2026-12-25 15:38:09.490151','# Routes of `web`

| Methods | Path | Auth | Defined in |
| --- | --- | --- | --- |
| `GET` | `/shop/cart` | `x` | `a.py:1` |',0,'74b6db7eca444a17a10efa7a29b75dd1','code/web/routes.md',125,'e9d8c119a5f84f0f9ad9e48af3604fc4','[]',0,NULL);
INSERT INTO "memory_knowledgefile" VALUES(2,'admin@example.com','web','2026-12-25 15:38:09.490151','# Auth of `web`

"None detected" means that the parser saw no check. Middleware, a proxy or the handler''s own code may still make one.

## Auth: `x`

| Methods | Path | Defined in |
| --- | --- | --- |
| `GET` | `/shop/cart` | `a.py:1` |',0,'ad44426c43944b0c889bf033d6066b21','code/web/auth.md',237,'e9d8c119a5f84f0f9ad9e48af3604fc4','[]',0,NULL);
INSERT INTO "memory_knowledgefile" VALUES(1,'admin@example.com','web','2026-12-25 15:38:09.468492','# Models of `web`

None detected.',0,'4fea6aa7fd5e4ea58d72cd1c75fe3e68','code/web/models.md',33,'e9d8c119a5f84f0f9ad9e48af3604fc4','[]',0,NULL);
INSERT INTO "memory_knowledgefile" VALUES(1,'admin@example.com','web','2026-12-25 15:38:09.468492','# Components of `web`

None detected.',0,'f95ce11ba98f4278ac835d67e343a9b6','code/web/components.md',37,'e9d8c119a5f84f0f9ad9e48af3604fc4','[]',0,NULL);
CREATE TABLE "memory_lastsent" ("memory_id" char(32) NOT NULL PRIMARY KEY, "at" datetime NOT NULL);
INSERT INTO "memory_lastsent" VALUES('125417be758b454983301b827ac94b91','2026-12-25 15:38:09.652063');
INSERT INTO "memory_lastsent" VALUES('24985be45497450dada182632c87ac76','2026-12-25 15:38:09.652063');
INSERT INTO "memory_lastsent" VALUES('28ec273ae54843ffa9fa027073431524','2026-12-25 15:38:09.652063');
INSERT INTO "memory_lastsent" VALUES('54cb54353a0f4bcc9f335d5d54b1df6d','2026-12-25 15:38:09.652063');
INSERT INTO "memory_lastsent" VALUES('7548eccd5ec9402d9dde9abaf381d32d','2026-12-25 15:38:09.652063');
INSERT INTO "memory_lastsent" VALUES('87b2d7cf202a45efac60c1cfd6b4b864','2026-12-25 15:38:09.652063');
INSERT INTO "memory_lastsent" VALUES('9e34a8a0323e44399ad525ddc3427492','2026-12-25 15:38:09.652063');
INSERT INTO "memory_lastsent" VALUES('a496107166ad462f84dd6363cfd14f51','2026-12-25 15:38:09.652063');
INSERT INTO "memory_lastsent" VALUES('d155d1b4dbbe47f78d7abd2be4e83fb9','2026-12-25 15:38:09.652063');
INSERT INTO "memory_lastsent" VALUES('df8adef4dc5641e4a3cd35b78dd68d65','2026-12-25 15:38:09.652063');
CREATE TABLE "memory_memory" ("version" integer unsigned NOT NULL CHECK ("version" >= 0), "editor" text NOT NULL, "door" varchar(16) NOT NULL, "updated_at" datetime NOT NULL, "title" varchar(200) NOT NULL, "content" text NOT NULL, "category" varchar(32) NOT NULL, "importance" varchar(16) NOT NULL, "source" varchar(16) NOT NULL, "id" char(32) NOT NULL PRIMARY KEY, "status" varchar(16) NOT NULL, "archive_reason" varchar(16) NOT NULL, "author" text NOT NULL, "run" varchar(200) NOT NULL, "created_at" datetime NOT NULL, "active_since" datetime NOT NULL, "trashed_at" datetime NULL, "repeat_key" varchar(64) NOT NULL, "content_key" varchar(64) NOT NULL, "folded" text NOT NULL, "size" integer unsigned NOT NULL CHECK ("size" >= 0), "key_id" char(32) NULL REFERENCES "accounts_apikey" ("id") DEFERRABLE INITIALLY DEFERRED, "scope_id" char(32) NOT NULL REFERENCES "memory_scope" ("id") DEFERRABLE INITIALLY DEFERRED);
INSERT INTO "memory_memory" VALUES(1,'admin@example.com','web','2026-12-25 15:38:08.843940','Währung','Prices are in €, 价格含税','project','medium','manual','87b2d7cf202a45efac60c1cfd6b4b864','active','','admin@example.com','','2026-12-25 15:38:08.843940','2026-12-25 15:38:08.843940',NULL,'a995c38e54e3a5d5f70b38a860d4f08cb0a281f7ea1e92f84e3ade2a361c928f','8fa67ea81ac1372bb7ea8e176dedeb7b8943731c9f9f7fce41217eb2d8688802','wahrung
prices are in €, 价格含税',39,NULL,'ad4a281ad8e9481c83b442d757ade16b');
INSERT INTO "memory_memory" VALUES(2,'admin@example.com','web','2026-12-25 15:38:08.922725','Releases','Releases leave on Tuesday','project','medium','manual','a496107166ad462f84dd6363cfd14f51','active','','admin@example.com','','2026-12-25 15:38:08.897419','2026-12-25 15:38:08.897419',NULL,'3cdb12b6dfb24b59700b9712184a88a78ec9fc8b8bb703d5336bc85dfba6423c','bd884f0d711bf382a8e4ff169e898610ede952f453658b0017a8d8c6d2a049c8','releases
releases leave on tuesday',33,NULL,'e9d8c119a5f84f0f9ad9e48af3604fc4');
INSERT INTO "memory_memory" VALUES(1,'admin@example.com','web','2026-12-25 15:38:08.984918','Fax','Orders come by fax','project','medium','manual','f931c8b9b829401f8f92b19e83588d5d','archived','person','admin@example.com','','2026-12-25 15:38:08.984918','2026-12-25 15:38:08.984918',NULL,'b51278074c22a63ca21305ea6532cb354a9ac0fed81055cc8c769b019ecbac23','c49bcd055226d77bc3147531bbeed8b695688cda609a3563a789b1e8047643e6','fax
orders come by fax',21,NULL,'e9d8c119a5f84f0f9ad9e48af3604fc4');
INSERT INTO "memory_memory" VALUES(1,'admin@example.com','web','2026-12-25 15:38:09.039815','Typo','Entered twice','project','medium','manual','68e13978fd584f4d9a7c531e0e04d2ea','trashed','','admin@example.com','','2026-12-25 15:38:09.039815','2026-12-25 15:38:09.039815','2026-12-25 15:38:09.048913','0e81b1b462174dfc650bcf214586bb11c4c438a8ba3412631e82a8b2c9ec85a4','1220e0b9ce2147e2a315bcc93ddb1435d5befb1c4e385b311b912c671512cab3','typo
entered twice',17,NULL,'e9d8c119a5f84f0f9ad9e48af3604fc4');
INSERT INTO "memory_memory" VALUES(1,'admin@example.com','web','2026-12-25 15:38:09.226000','Proxy port','The proxy listens on 80','project','medium','manual','24985be45497450dada182632c87ac76','active','','admin@example.com','','2026-12-25 15:38:09.226000','2026-12-25 15:38:09.226000',NULL,'1dae0b6646bfa50edbad0a2b3a893d942b318b96adc335fa61964d27995643b7','9e8d6f00f88d8386c2c15b4a6f07a78a231e11aea6a307f0eda8b06eb7727623','proxy port
the proxy listens on 80',33,NULL,'e9d8c119a5f84f0f9ad9e48af3604fc4');
INSERT INTO "memory_memory" VALUES(1,'admin@example.com','web','2026-12-25 15:38:09.275748','Login','Login is at /login','project','medium','manual','df8adef4dc5641e4a3cd35b78dd68d65','active','','admin@example.com','','2026-12-25 15:38:09.275748','2026-12-25 15:38:09.275748',NULL,'c7025a9578c84cdefc23d0f4c4f192ab91cb9a718be0b1752e6a6be9959d67a5','3b5016927044d5e409a5ec1c9ef4f131658eb9fcd7981c9b351e26c34f769465','login
login is at /login',23,NULL,'e9d8c119a5f84f0f9ad9e48af3604fc4');
INSERT INTO "memory_memory" VALUES(1,'admin@example.com','web','2026-12-25 15:38:09.304397','Login','Login is at /signin','project','medium','manual','d155d1b4dbbe47f78d7abd2be4e83fb9','active','','admin@example.com','','2026-12-25 15:38:09.304397','2026-12-25 15:38:09.304397',NULL,'58c91128a90549e6ff335b09a19c3ae4030f3652680ddfef8fc4f364d3e630ce','90a9b1c1f41f59006a30285a499344acecbc7a805c7a2ca245ba792364b3a1aa','login
login is at /signin',24,NULL,'e9d8c119a5f84f0f9ad9e48af3604fc4');
INSERT INTO "memory_memory" VALUES(1,'admin@example.com','web','2026-12-25 15:38:09.452146','Basket','Open /cart to see what was picked','project','medium','manual','28ec273ae54843ffa9fa027073431524','active','','admin@example.com','','2026-12-25 15:38:09.452146','2026-12-25 15:38:09.452146',NULL,'4393750bdfa26e56a188e8b6afabbd29520340736e60502446a648ec416cf557','4cec594ed86d863ccfd932073a4e51608964b02bb0a2f03dce14940750bf47c1','basket
open /cart to see what was picked',39,NULL,'e9d8c119a5f84f0f9ad9e48af3604fc4');
INSERT INTO "memory_memory" VALUES(1,'admin@example.com','web','2026-12-25 15:38:09.515985','Deploys','Deploys go out from the main branch every weekday morning','project','medium','manual','7548eccd5ec9402d9dde9abaf381d32d','active','','admin@example.com','','2026-12-25 15:38:09.515985','2026-12-25 15:38:09.515985',NULL,'e488a8bff7dcd68ac3e8a3852901210a2265def91eb23ec84e428f60159c5586','5df7eacff1669299566ba072066aaad2f933a9607cb4f6e87f53d85b259e5c31','deploys
deploys go out from the main branch every weekday morning',64,NULL,'e9d8c119a5f84f0f9ad9e48af3604fc4');
INSERT INTO "memory_memory" VALUES(1,'admin@example.com','web','2026-12-25 15:38:09.537587','Deploys','Deploys go out from the main branch every weekday morning.','project','medium','manual','9e34a8a0323e44399ad525ddc3427492','active','','admin@example.com','','2026-12-25 15:38:09.537587','2026-12-25 15:38:09.537587',NULL,'ad3be8ab688a67756b198b1970e59fc3770c96c7627e369daf21db30c2f74b57','f398a992d52117c807a1f1cd1f91ad5c9baabf52c494c66a14ae69d5afb535a0','deploys
deploys go out from the main branch every weekday morning.',65,NULL,'e9d8c119a5f84f0f9ad9e48af3604fc4');
INSERT INTO "memory_memory" VALUES(1,'Night run (key)','rest','2026-12-25 15:38:09.561250','The cache is Redis','The cache is Redis','project','low','learned','125417be758b454983301b827ac94b91','active','','Night run (key)','ci-8','2026-12-25 15:38:09.561250','2026-12-25 15:38:09.561250',NULL,'47f2c9fcdb721e6e48136822ac570926abc1a4bc5a4acafcd28cbea65b641e41','4c0461e994fdf2aecf6ffc3e89a7b7bdba737ad179710bc0dcc5c0e3a5bc870d','the cache is redis
the cache is redis',36,'5476a1d2cb5e4668817ceeddea975f02','e9d8c119a5f84f0f9ad9e48af3604fc4');
INSERT INTO "memory_memory" VALUES(1,'admin@example.com','web','2026-09-25 15:38:09.585544','Support hours','Nobody answers on Sundays','project','medium','manual','54cb54353a0f4bcc9f335d5d54b1df6d','active','','admin@example.com','','2026-12-25 15:38:09.572223','2026-12-25 15:38:09.572223',NULL,'9c2e395e81359b252f90f145fa595619366dc9fc636804cdaa43ceec9040ead7','a6b401dd39d7220d3861743dc2b391bc7d9f58e02f3f184bdb6103fd379cf0c0','support hours
nobody answers on sundays',38,NULL,'e9d8c119a5f84f0f9ad9e48af3604fc4');
CREATE TABLE "memory_pair" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "first" char(32) NOT NULL, "second" char(32) NOT NULL, "reason" varchar(16) NOT NULL, "scope_id" char(32) NOT NULL REFERENCES "memory_scope" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "one_pair" UNIQUE ("scope_id", "first", "second"));
INSERT INTO "memory_pair" VALUES(1,'d155d1b4dbbe47f78d7abd2be4e83fb9','df8adef4dc5641e4a3cd35b78dd68d65','conflict','e9d8c119a5f84f0f9ad9e48af3604fc4');
INSERT INTO "memory_pair" VALUES(2,'7548eccd5ec9402d9dde9abaf381d32d','9e34a8a0323e44399ad525ddc3427492','duplicate','e9d8c119a5f84f0f9ad9e48af3604fc4');
CREATE TABLE "memory_receipt" ("id" char(32) NOT NULL PRIMARY KEY, "door" varchar(16) NOT NULL, "run" varchar(200) NOT NULL, "task" text NOT NULL, "budget" integer unsigned NOT NULL CHECK ("budget" >= 0), "tokens" integer unsigned NOT NULL CHECK ("tokens" >= 0), "included_count" integer unsigned NOT NULL CHECK ("included_count" >= 0), "omitted_count" integer unsigned NOT NULL CHECK ("omitted_count" >= 0), "withheld_count" integer unsigned NOT NULL CHECK ("withheld_count" >= 0), "references" text NOT NULL CHECK ((JSON_VALID("references") OR "references" IS NULL)), "created_at" datetime NOT NULL, "key_id" char(32) NOT NULL REFERENCES "accounts_apikey" ("id") DEFERRABLE INITIALLY DEFERRED, "scope_id" char(32) NOT NULL REFERENCES "memory_scope" ("id") DEFERRABLE INITIALLY DEFERRED);
INSERT INTO "memory_receipt" VALUES('3930f7637450446c9cc369cface58258','rest','nightly-1','Check the cart',16000,336,10,0,0,'{"project": "Shop", "documents": [["2f4aedc7-568d-43b8-85b5-75d7194ac607", 1, "organization_rules", 25, false], ["e7507fe6-813b-402d-bcfc-33ee7d2b34f3", 2, "rules", 32, false]], "entries": [["28ec273a-e548-43ff-a9fa-027073431524", 1, false, false], ["54cb5435-3a0f-4bcc-9f33-5d5d54b1df6d", 1, false, false], ["9e34a8a0-323e-4439-9ad5-25ddc3427492", 1, false, false], ["7548eccd-5ec9-402d-9dde-9abaf381d32d", 1, false, false], ["d155d1b4-dbbe-47f7-8d7a-bd2be4e83fb9", 1, false, false], ["df8adef4-dc56-41e4-a3cd-35b78dd68d65", 1, false, false], ["24985be4-5497-450d-ada1-82632c87ac76", 1, false, false], ["a4961071-66ad-462f-84dd-6363cfd14f51", 2, false, false], ["87b2d7cf-202a-45ef-ac60-c1cfd6b4b864", 1, false, true], ["125417be-758b-4549-8330-1b827ac94b91", 1, true, false]], "omitted": [], "marks": {"28ec273a-e548-43ff-a9fa-027073431524": "outdated", "24985be4-5497-450d-ada1-82632c87ac76": "disputed"}, "titles_listed": 0, "file_names": ["api.md", "code/web/auth.md", "code/web/components.md", "code/web/models.md", "code/web/routes.md"], "file_count": 5, "open_findings": 1}','2026-12-25 15:38:09.652063','5476a1d2cb5e4668817ceeddea975f02','e9d8c119a5f84f0f9ad9e48af3604fc4');
CREATE TABLE "memory_revision" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "version" integer unsigned NOT NULL CHECK ("version" >= 0), "editor" text NOT NULL, "door" varchar(16) NOT NULL, "updated_at" datetime NOT NULL, "title" varchar(200) NOT NULL, "content" text NOT NULL, "category" varchar(32) NOT NULL, "importance" varchar(16) NOT NULL, "source" varchar(16) NOT NULL, "memory_id" char(32) NOT NULL REFERENCES "memory_memory" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "one_revision" UNIQUE ("memory_id", "version"));
INSERT INTO "memory_revision" VALUES(1,1,'admin@example.com','web','2026-12-25 15:38:08.897419','Releases','Releases leave on Monday','project','medium','manual','a496107166ad462f84dd6363cfd14f51');
CREATE TABLE "memory_scope" ("id" char(32) NOT NULL PRIMARY KEY, "max_memories" integer unsigned NOT NULL CHECK ("max_memories" >= 0), "hold_learned" bool NOT NULL, "briefing_budget" integer unsigned NOT NULL CHECK ("briefing_budget" >= 0), "review_after_days" integer unsigned NOT NULL CHECK ("review_after_days" >= 0), "version" bigint unsigned NOT NULL CHECK ("version" >= 0), "organization_id" char(32) NOT NULL REFERENCES "accounts_organization" ("id") DEFERRABLE INITIALLY DEFERRED, "project_id" char(32) NULL UNIQUE REFERENCES "accounts_project" ("id") DEFERRABLE INITIALLY DEFERRED, "compared_inherited_version" bigint unsigned NOT NULL CHECK ("compared_inherited_version" >= 0), "compared_version" bigint unsigned NOT NULL CHECK ("compared_version" >= 0), "embedded_model" varchar(16) NOT NULL, "embedded_version" bigint unsigned NOT NULL CHECK ("embedded_version" >= 0));
INSERT INTO "memory_scope" VALUES('e9d8c119a5f84f0f9ad9e48af3604fc4',100,0,16000,90,27,'b394fcb82a984bea8a994f10a8a0c0f6','9ca2dcbd7ad940d2bd7792ade5f9814f',2,26,'6e40823f560c4b9f',27);
INSERT INTO "memory_scope" VALUES('ad4a281ad8e9481c83b442d757ade16b',100,0,16000,90,2,'b394fcb82a984bea8a994f10a8a0c0f6',NULL,0,0,'6e40823f560c4b9f',2);
CREATE TABLE "memory_storedvector" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "model" varchar(16) NOT NULL, "text_key" varchar(32) NOT NULL, "subject_id" char(32) NOT NULL, "data" BLOB NOT NULL, "scope_id" char(32) NOT NULL REFERENCES "memory_scope" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "one_vector" UNIQUE ("scope_id", "model", "text_key"));
INSERT INTO "memory_storedvector" VALUES(1,'6e40823f560c4b9f','50cf816c02b9e6d6f39804a55b8293be','87b2d7cf202a45efac60c1cfd6b4b864',X'0000000000000000000000000000000000000000','ad4a281ad8e9481c83b442d757ade16b');
INSERT INTO "memory_storedvector" VALUES(2,'6e40823f560c4b9f','3f68951f65f57d097dc893408077771c','a496107166ad462f84dd6363cfd14f51',X'0000000000000000000000000000000000000000','e9d8c119a5f84f0f9ad9e48af3604fc4');
INSERT INTO "memory_storedvector" VALUES(3,'6e40823f560c4b9f','b2b781371323c5dd84ec33cec57817e0','d155d1b4dbbe47f78d7abd2be4e83fb9',X'003C000000000000000000000000000000000000','e9d8c119a5f84f0f9ad9e48af3604fc4');
INSERT INTO "memory_storedvector" VALUES(4,'6e40823f560c4b9f','3170686118c650fc9012c5b9ae667552','7548eccd5ec9402d9dde9abaf381d32d',X'0000000000000000000000000000000000000000','e9d8c119a5f84f0f9ad9e48af3604fc4');
INSERT INTO "memory_storedvector" VALUES(5,'6e40823f560c4b9f','dc3d32261972f5688ae352099463a875','28ec273ae54843ffa9fa027073431524',X'0000000000000000000000000000000000000000','e9d8c119a5f84f0f9ad9e48af3604fc4');
INSERT INTO "memory_storedvector" VALUES(6,'6e40823f560c4b9f','91a4f3a47981f2115ce8dd2378f4023d','9e34a8a0323e44399ad525ddc3427492',X'0000000000000000000000000000000000000000','e9d8c119a5f84f0f9ad9e48af3604fc4');
INSERT INTO "memory_storedvector" VALUES(7,'6e40823f560c4b9f','81bb034aebcd7f1893ef9402e1bd764e','24985be45497450dada182632c87ac76',X'0000000000000000000000000000000000000000','e9d8c119a5f84f0f9ad9e48af3604fc4');
INSERT INTO "memory_storedvector" VALUES(8,'6e40823f560c4b9f','b7d6372c24c812b6944ff536bff68457','54cb54353a0f4bcc9f335d5d54b1df6d',X'0000000000000000000000000000000000000000','e9d8c119a5f84f0f9ad9e48af3604fc4');
INSERT INTO "memory_storedvector" VALUES(9,'6e40823f560c4b9f','72da7d520fb049aa314a213840991063','df8adef4dc5641e4a3cd35b78dd68d65',X'003C000000000000000000000000000000000000','e9d8c119a5f84f0f9ad9e48af3604fc4');
INSERT INTO "memory_storedvector" VALUES(10,'6e40823f560c4b9f','659de90786a0949c67e624c42845774f','2f4aedc7568d43b885b575d7194ac607',X'0000000000000000000000000000000000000000','ad4a281ad8e9481c83b442d757ade16b');
INSERT INTO "memory_storedvector" VALUES(11,'6e40823f560c4b9f','4eabb884b92981229ffa0403d6c5acfb','125417be758b454983301b827ac94b91',X'000000000000003C000000000000000000000000','e9d8c119a5f84f0f9ad9e48af3604fc4');
INSERT INTO "memory_storedvector" VALUES(12,'6e40823f560c4b9f','84147b1f3feebba29418e88200e71f97','f95ce11ba98f4278ac835d67e343a9b6',X'0000000000000000000000000000000000000000','e9d8c119a5f84f0f9ad9e48af3604fc4');
INSERT INTO "memory_storedvector" VALUES(13,'6e40823f560c4b9f','b10f545feee4b55c8b7ced1e358ded33','ad44426c43944b0c889bf033d6066b21',X'0000000000000000000000000000000000000000','e9d8c119a5f84f0f9ad9e48af3604fc4');
INSERT INTO "memory_storedvector" VALUES(14,'6e40823f560c4b9f','fca21904a2530437a4a2e25632e940ed','e7507fe6813b402dbcfc33ee7d2b34f3',X'0000000000000000000000000000000000000000','e9d8c119a5f84f0f9ad9e48af3604fc4');
INSERT INTO "memory_storedvector" VALUES(15,'6e40823f560c4b9f','7a3f95b69e0f91e3371c4beb418f47f3','ad44426c43944b0c889bf033d6066b21',X'0000000000000000000000000000000000000000','e9d8c119a5f84f0f9ad9e48af3604fc4');
INSERT INTO "memory_storedvector" VALUES(16,'6e40823f560c4b9f','fd1b694c189c03fb804164a4b9cb67f6','74b6db7eca444a17a10efa7a29b75dd1',X'0000000000000000000000000000000000000000','e9d8c119a5f84f0f9ad9e48af3604fc4');
INSERT INTO "memory_storedvector" VALUES(17,'6e40823f560c4b9f','15845871edfc287907a36c19363bc236','4fea6aa7fd5e4ea58d72cd1c75fe3e68',X'0000000000000000000000000000000000000000','e9d8c119a5f84f0f9ad9e48af3604fc4');
INSERT INTO "memory_storedvector" VALUES(18,'6e40823f560c4b9f','345b38bf5470c3d21512b14cc457562b','62c6441e1df04ff9b58e4287ac35bc7a',X'0000003C00000000000000000000000000000000','e9d8c119a5f84f0f9ad9e48af3604fc4');
CREATE INDEX "accounts_apikey_maker_id_b0bdab8b" ON "accounts_apikey" ("maker_id");
CREATE INDEX "accounts_apikey_organization_id_79d80250" ON "accounts_apikey" ("organization_id");
CREATE INDEX "accounts_apikey_project_id_9c21854c" ON "accounts_apikey" ("project_id");
CREATE INDEX "accounts_membership_user_id_487fb39e" ON "accounts_membership" ("user_id");
CREATE INDEX "accounts_membership_organization_id_936776de" ON "accounts_membership" ("organization_id");
CREATE INDEX "accounts_project_short_id_b1d864f6" ON "accounts_project" ("short_id");
CREATE INDEX "accounts_project_organization_id_e10581a6" ON "accounts_project" ("organization_id");
CREATE INDEX "account_emailconfirmation_email_address_id_5b7f8c58" ON "account_emailconfirmation" ("email_address_id");
CREATE UNIQUE INDEX "account_emailaddress_user_id_email_987c8728_uniq" ON "account_emailaddress" ("user_id", "email");
CREATE UNIQUE INDEX "unique_verified_email" ON "account_emailaddress" ("email") WHERE "verified";
CREATE INDEX "account_emailaddress_user_id_2c513194" ON "account_emailaddress" ("user_id");
CREATE INDEX "account_emailaddress_email_03be32b2" ON "account_emailaddress" ("email");
CREATE UNIQUE INDEX "unique_primary_email" ON "account_emailaddress" ("user_id", "primary") WHERE "primary";
CREATE INDEX "cache_expires" ON "cache" ("expires");
CREATE INDEX "accounts_invitation_invited_by_id_94a21efc" ON "accounts_invitation" ("invited_by_id");
CREATE INDEX "accounts_invitation_organization_id_2be75950" ON "accounts_invitation" ("organization_id");
CREATE INDEX "django_admin_log_content_type_id_c4bce8eb" ON "django_admin_log" ("content_type_id");
CREATE INDEX "django_admin_log_user_id_c564eba6" ON "django_admin_log" ("user_id");
CREATE UNIQUE INDEX "django_content_type_app_label_model_76bd3d3b_uniq" ON "django_content_type" ("app_label", "model");
CREATE UNIQUE INDEX "auth_group_permissions_group_id_permission_id_0cd325b0_uniq" ON "auth_group_permissions" ("group_id", "permission_id");
CREATE INDEX "auth_group_permissions_group_id_b120cbf9" ON "auth_group_permissions" ("group_id");
CREATE INDEX "auth_group_permissions_permission_id_84c5c92e" ON "auth_group_permissions" ("permission_id");
CREATE UNIQUE INDEX "auth_permission_content_type_id_codename_01ab375a_uniq" ON "auth_permission" ("content_type_id", "codename");
CREATE INDEX "auth_permission_content_type_id_2f476e4b" ON "auth_permission" ("content_type_id");
CREATE INDEX "memory_listing" ON "memory_memory" ("scope_id", "status", "source", "created_at");
CREATE INDEX "memory_repeats" ON "memory_memory" ("scope_id", "content_key", "status", "source");
CREATE INDEX "memory_memory_key_id_d20d87ea" ON "memory_memory" ("key_id");
CREATE INDEX "memory_event_batch_c7e70709" ON "memory_event" ("batch");
CREATE INDEX "memory_event_subject_id_23c65b4d" ON "memory_event" ("subject_id");
CREATE INDEX "memory_allowedsecret_allowed_by_id_86db8853" ON "memory_allowedsecret" ("allowed_by_id");
CREATE INDEX "memory_allowedsecret_organization_id_fbaaf264" ON "memory_allowedsecret" ("organization_id");
CREATE INDEX "event_catch_up" ON "memory_event" ("scope_id", "scope_version");
CREATE INDEX "receipt_listing" ON "memory_receipt" ("scope_id", "created_at");
CREATE INDEX "receipt_retention" ON "memory_receipt" ("key_id", "scope_id", "created_at");
CREATE INDEX "memory_finding_key_id_a5cf154b" ON "memory_finding" ("key_id");
CREATE INDEX "finding_listing" ON "memory_finding" ("scope_id", "status", "created_at");
CREATE INDEX "decision_lookup" ON "memory_decision" ("scope_id", "reason", "created_at");
CREATE INDEX "memory_decision_memory_id_c35ccb76" ON "memory_decision" ("memory_id");
CREATE INDEX "memory_flag_decision_id_8f3c080d" ON "memory_flag" ("decision_id");
CREATE INDEX "memory_flag_key_id_20d13626" ON "memory_flag" ("key_id");
CREATE INDEX "memory_flag_memory_id_f8f3fe70" ON "memory_flag" ("memory_id");
CREATE INDEX "memory_flag_scope_id_0ec878aa" ON "memory_flag" ("scope_id");
CREATE INDEX "pair_by_second" ON "memory_pair" ("scope_id", "second");
CREATE UNIQUE INDEX "one_organization_scope" ON "memory_scope" ("organization_id") WHERE "project_id" IS NULL;
CREATE INDEX "memory_scope_organization_id_d9de7659" ON "memory_scope" ("organization_id");
CREATE INDEX "memory_storedvector_subject_id_b30f243d" ON "memory_storedvector" ("subject_id");
CREATE INDEX "memory_tab" ON "memory_memory" ("scope_id", "status", "created_at" DESC, "id");
CREATE INDEX "memory_pruning" ON "memory_memory" ("scope_id", "status", "source", "importance", "active_since");
CREATE INDEX "django_session_expire_date_a5c62663" ON "django_session" ("expire_date");
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('django_migrations',36);
INSERT INTO "sqlite_sequence" VALUES('account_emailaddress',0);
INSERT INTO "sqlite_sequence" VALUES('accounts_user',2);
INSERT INTO "sqlite_sequence" VALUES('django_admin_log',0);
INSERT INTO "sqlite_sequence" VALUES('django_content_type',28);
INSERT INTO "sqlite_sequence" VALUES('auth_permission',112);
INSERT INTO "sqlite_sequence" VALUES('auth_group',0);
INSERT INTO "sqlite_sequence" VALUES('memory_pair',2);
INSERT INTO "sqlite_sequence" VALUES('accounts_membership',2);
INSERT INTO "sqlite_sequence" VALUES('memory_event',35);
INSERT INTO "sqlite_sequence" VALUES('memory_revision',1);
INSERT INTO "sqlite_sequence" VALUES('memory_allowedsecret',1);
INSERT INTO "sqlite_sequence" VALUES('memory_filerevision',3);
INSERT INTO "sqlite_sequence" VALUES('memory_storedvector',18);
COMMIT;
