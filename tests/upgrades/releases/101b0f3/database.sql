BEGIN TRANSACTION;
CREATE TABLE "account_emailaddress" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "verified" bool NOT NULL, "primary" bool NOT NULL, "user_id" bigint NOT NULL REFERENCES "accounts_user" ("id") DEFERRABLE INITIALLY DEFERRED, "email" varchar(254) NOT NULL);
CREATE TABLE "account_emailconfirmation" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "created" datetime NOT NULL, "sent" datetime NULL, "key" varchar(64) NOT NULL UNIQUE, "email_address_id" integer NOT NULL REFERENCES "account_emailaddress" ("id") DEFERRABLE INITIALLY DEFERRED);
CREATE TABLE "accounts_apikey" ("id" char(32) NOT NULL PRIMARY KEY, "name" varchar(100) NOT NULL, "access" varchar(16) NOT NULL, "prefix" varchar(16) NOT NULL, "token_hash" varchar(64) NOT NULL UNIQUE, "created_at" datetime NOT NULL, "last_used_at" datetime NULL, "expires_at" datetime NULL, "revoked_at" datetime NULL, "maker_id" bigint NULL REFERENCES "accounts_user" ("id") DEFERRABLE INITIALLY DEFERRED, "organization_id" char(32) NOT NULL REFERENCES "accounts_organization" ("id") DEFERRABLE INITIALLY DEFERRED, "project_id" char(32) NULL REFERENCES "accounts_project" ("id") DEFERRABLE INITIALLY DEFERRED);
INSERT INTO "accounts_apikey" VALUES('ec2513159a2241a6aaa9742e984ecd96','Bootstrap','write','cok_wzu5lY','a83186ba6cbd34e214d4859268e8157ad33cfdf2af439a1f424450cfa4af27dc','2026-12-26 10:31:51.186838','2026-12-26 10:31:58.291054',NULL,NULL,1,'693b7b3975b2477f9b1b323b4a7b697d',NULL);
INSERT INTO "accounts_apikey" VALUES('a0f3e390992e426eb1a0ad87b8f53962','Night run','agent','cok_SJpHPG','42af9634bdfe58fdf14abe56bdeaa205af9d090dba1b986e195624309ff352c9','2026-12-26 10:31:55.443507','2026-12-26 10:31:55.445074',NULL,NULL,1,'693b7b3975b2477f9b1b323b4a7b697d','69996b4ed102408b994ba9170351d2df');
INSERT INTO "accounts_apikey" VALUES('f8f25cb0a3954c1a9bd3cc112a039716','Old','agent','cok_DLb0ht','feffe54cfeab96ffe692d7f18695b6e88e0a3f0b70eda75833ab132d1db5c3d3','2026-12-26 10:31:55.447885',NULL,NULL,'2026-12-26 10:31:55.450316',NULL,'693b7b3975b2477f9b1b323b4a7b697d',NULL);
CREATE TABLE "accounts_invitation" ("id" char(32) NOT NULL PRIMARY KEY, "email" varchar(254) NOT NULL, "role" varchar(16) NOT NULL, "token_hash" varchar(64) NOT NULL UNIQUE, "created_at" datetime NOT NULL, "expires_at" datetime NOT NULL, "invited_by_id" bigint NOT NULL REFERENCES "accounts_user" ("id") DEFERRABLE INITIALLY DEFERRED, "organization_id" char(32) NOT NULL REFERENCES "accounts_organization" ("id") DEFERRABLE INITIALLY DEFERRED, "mailed" bool DEFAULT 0 NOT NULL);
INSERT INTO "accounts_invitation" VALUES('7d6a5f7d22b04262a457d7d3400ef142','invited@example.com','member','bd5f5cf00277aafa13e12d75137958d7f64ec3c4aecfc94c1f2756c768649d24','2026-12-26 10:31:55.822746','2027-01-02 10:31:55.822666',1,'693b7b3975b2477f9b1b323b4a7b697d',0);
CREATE TABLE "accounts_membership" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "role" varchar(16) NOT NULL, "created_at" datetime NOT NULL, "user_id" bigint NOT NULL REFERENCES "accounts_user" ("id") DEFERRABLE INITIALLY DEFERRED, "organization_id" char(32) NOT NULL REFERENCES "accounts_organization" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "one_membership" UNIQUE ("organization_id", "user_id"));
INSERT INTO "accounts_membership" VALUES(1,'admin','2026-12-26 10:31:51.176925',1,'693b7b3975b2477f9b1b323b4a7b697d');
INSERT INTO "accounts_membership" VALUES(2,'reviewer','2026-12-26 10:31:55.817636',2,'693b7b3975b2477f9b1b323b4a7b697d');
CREATE TABLE "accounts_organization" ("id" char(32) NOT NULL PRIMARY KEY, "name" varchar(100) NOT NULL, "short_id" varchar(50) NOT NULL UNIQUE, "created_at" datetime NOT NULL);
INSERT INTO "accounts_organization" VALUES('693b7b3975b2477f9b1b323b4a7b697d','Acme','acme','2026-12-26 10:31:51.176055');
CREATE TABLE "accounts_project" ("id" char(32) NOT NULL PRIMARY KEY, "name" varchar(100) NOT NULL, "short_id" varchar(50) NOT NULL, "url" text NOT NULL, "project_type" varchar(40) NOT NULL, "description" text NOT NULL, "created_at" datetime NOT NULL, "organization_id" char(32) NOT NULL REFERENCES "accounts_organization" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "one_short_id" UNIQUE ("organization_id", "short_id"));
INSERT INTO "accounts_project" VALUES('69996b4ed102408b994ba9170351d2df','Shop','shop','','web','','2026-12-26 10:31:51.178923','693b7b3975b2477f9b1b323b4a7b697d');
CREATE TABLE "accounts_user" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "password" varchar(128) NOT NULL, "last_login" datetime NULL, "email" varchar(254) NOT NULL UNIQUE, "name" varchar(100) NOT NULL, "is_active" bool NOT NULL, "created_at" datetime NOT NULL, "email_confirmed" bool DEFAULT 0 NOT NULL);
INSERT INTO "accounts_user" VALUES(1,'pbkdf2_sha256$1000000$wsXWwhgOYKonqT9ou0X2Uq$6hBX8bx4bLitj512Pe6BJ4L653xmnTxYu83KzyfMnuA=',NULL,'admin@example.com','',1,'2026-12-26 10:31:50.497398',1);
INSERT INTO "accounts_user" VALUES(2,'pbkdf2_sha256$1000000$HdFzxoXBfNhpdQBkORhPb5$1qh9+T52BzXUXSXU1E4qofChhmNVNxTz063NgP4paI8=',NULL,'reviewer@example.com','',1,'2026-12-26 10:31:55.503216',0);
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
INSERT INTO "django_migrations" VALUES(1,'accounts','0001_initial','2026-12-26 10:31:46.619757');
INSERT INTO "django_migrations" VALUES(2,'account','0001_initial','2026-12-26 10:31:46.708433');
INSERT INTO "django_migrations" VALUES(3,'account','0002_email_max_length','2026-12-26 10:31:46.771255');
INSERT INTO "django_migrations" VALUES(4,'account','0003_alter_emailaddress_create_unique_verified_email','2026-12-26 10:31:46.847574');
INSERT INTO "django_migrations" VALUES(5,'account','0004_alter_emailaddress_drop_unique_email','2026-12-26 10:31:46.901056');
INSERT INTO "django_migrations" VALUES(6,'account','0005_emailaddress_idx_upper_email','2026-12-26 10:31:46.942582');
INSERT INTO "django_migrations" VALUES(7,'account','0006_emailaddress_lower','2026-12-26 10:31:46.981514');
INSERT INTO "django_migrations" VALUES(8,'account','0007_emailaddress_idx_email','2026-12-26 10:31:47.057372');
INSERT INTO "django_migrations" VALUES(9,'account','0008_emailaddress_unique_primary_email_fixup','2026-12-26 10:31:47.101437');
INSERT INTO "django_migrations" VALUES(10,'account','0009_emailaddress_unique_primary_email','2026-12-26 10:31:47.139985');
INSERT INTO "django_migrations" VALUES(11,'accounts','0002_cache_table','2026-12-26 10:31:47.201623');
INSERT INTO "django_migrations" VALUES(12,'accounts','0003_confirmed_addresses','2026-12-26 10:31:47.300609');
INSERT INTO "django_migrations" VALUES(13,'contenttypes','0001_initial','2026-12-26 10:31:47.320211');
INSERT INTO "django_migrations" VALUES(14,'admin','0001_initial','2026-12-26 10:31:47.373629');
INSERT INTO "django_migrations" VALUES(15,'admin','0002_logentry_remove_auto_add','2026-12-26 10:31:47.428919');
INSERT INTO "django_migrations" VALUES(16,'admin','0003_logentry_add_action_flag_choices','2026-12-26 10:31:47.460535');
INSERT INTO "django_migrations" VALUES(17,'contenttypes','0002_remove_content_type_name','2026-12-26 10:31:47.545935');
INSERT INTO "django_migrations" VALUES(18,'auth','0001_initial','2026-12-26 10:31:47.712696');
INSERT INTO "django_migrations" VALUES(19,'auth','0002_alter_permission_name_max_length','2026-12-26 10:31:47.774012');
INSERT INTO "django_migrations" VALUES(20,'auth','0003_alter_user_email_max_length','2026-12-26 10:31:47.793120');
INSERT INTO "django_migrations" VALUES(21,'auth','0004_alter_user_username_opts','2026-12-26 10:31:47.824533');
INSERT INTO "django_migrations" VALUES(22,'auth','0005_alter_user_last_login_null','2026-12-26 10:31:47.842515');
INSERT INTO "django_migrations" VALUES(23,'auth','0006_require_contenttypes_0002','2026-12-26 10:31:47.856655');
INSERT INTO "django_migrations" VALUES(24,'auth','0007_alter_validators_add_error_messages','2026-12-26 10:31:47.874639');
INSERT INTO "django_migrations" VALUES(25,'auth','0008_alter_user_username_max_length','2026-12-26 10:31:47.901296');
INSERT INTO "django_migrations" VALUES(26,'auth','0009_alter_user_last_name_max_length','2026-12-26 10:31:47.926059');
INSERT INTO "django_migrations" VALUES(27,'auth','0010_alter_group_name_max_length','2026-12-26 10:31:48.015332');
INSERT INTO "django_migrations" VALUES(28,'auth','0011_update_proxy_permissions','2026-12-26 10:31:48.077434');
INSERT INTO "django_migrations" VALUES(29,'auth','0012_alter_user_first_name_max_length','2026-12-26 10:31:48.108938');
INSERT INTO "django_migrations" VALUES(30,'memory','0001_initial','2026-12-26 10:31:49.196341');
INSERT INTO "django_migrations" VALUES(31,'memory','0002_receipts','2026-12-26 10:31:49.520441');
INSERT INTO "django_migrations" VALUES(32,'memory','0003_knowledge','2026-12-26 10:31:49.683801');
INSERT INTO "django_migrations" VALUES(33,'memory','0004_review','2026-12-26 10:31:49.990449');
INSERT INTO "django_migrations" VALUES(34,'memory','0005_vectors','2026-12-26 10:31:50.139887');
INSERT INTO "django_migrations" VALUES(35,'memory','0006_listing_indexes','2026-12-26 10:31:50.207649');
INSERT INTO "django_migrations" VALUES(36,'sessions','0001_initial','2026-12-26 10:31:50.220586');
CREATE TABLE "django_session" ("session_key" varchar(40) NOT NULL PRIMARY KEY, "session_data" text NOT NULL, "expire_date" datetime NOT NULL);
CREATE TABLE "memory_allowedsecret" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "fingerprint" varchar(64) NOT NULL, "created_at" datetime NOT NULL, "allowed_by_id" bigint NULL REFERENCES "accounts_user" ("id") DEFERRABLE INITIALLY DEFERRED, "organization_id" char(32) NOT NULL REFERENCES "accounts_organization" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "one_allowed_secret" UNIQUE ("organization_id", "fingerprint"));
INSERT INTO "memory_allowedsecret" VALUES(1,'0c8a5e438a3d6d36f9a5fdea2e6b134c272c18faa546379b8bba7933bb291f5a','2026-12-26 10:31:55.890826',1,'693b7b3975b2477f9b1b323b4a7b697d');
CREATE TABLE "memory_codemap" ("version" integer unsigned NOT NULL CHECK ("version" >= 0), "editor" text NOT NULL, "door" varchar(16) NOT NULL, "updated_at" datetime NOT NULL, "id" char(32) NOT NULL PRIMARY KEY, "repo" varchar(100) NOT NULL, "data" text NOT NULL CHECK ((JSON_VALID("data") OR "data" IS NULL)), "vanished" text NOT NULL CHECK ((JSON_VALID("vanished") OR "vanished" IS NULL)), "scope_id" char(32) NOT NULL REFERENCES "memory_scope" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "one_map_a_repo" UNIQUE ("scope_id", "repo"));
INSERT INTO "memory_codemap" VALUES(2,'admin@example.com','web','2026-12-26 10:31:56.025559','c3640b93b2c448ddb9e2382a5bd934ef','web','{"routes": [{"methods": ["GET"], "path": "/shop/cart", "auth": "x", "file": "a.py", "line": 1}], "models": [], "components": [], "warnings": []}','[{"kind": "route", "name": "/cart", "file": "a.py", "version": 2, "resembles": "/shop/cart"}]','39fb157a32b242e29d8a83cc70818cdc');
CREATE TABLE "memory_decision" ("id" char(32) NOT NULL PRIMARY KEY, "reason" varchar(16) NOT NULL, "item" varchar(32) NOT NULL, "created_at" datetime NOT NULL, "memory_id" char(32) NULL REFERENCES "memory_memory" ("id") DEFERRABLE INITIALLY DEFERRED, "scope_id" char(32) NOT NULL REFERENCES "memory_scope" ("id") DEFERRABLE INITIALLY DEFERRED);
INSERT INTO "memory_decision" VALUES('73a6d81df0ab432cb11df1280ed8daf6','stale','','2026-12-26 10:31:56.083377','d3c34cfc1e484fe6ba81854e8ec77c57','39fb157a32b242e29d8a83cc70818cdc');
INSERT INTO "memory_decision" VALUES('e46478bcfc0d4259a759826f70180ce5','duplicate','42bfeb8b4cad63c92cd668781982ccd8','2026-12-26 10:31:56.107224','0ca46c9ec52a4e4bba398a08e54c724c','39fb157a32b242e29d8a83cc70818cdc');
CREATE TABLE "memory_event" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "scope_version" bigint unsigned NOT NULL CHECK ("scope_version" >= 0), "batch" char(32) NOT NULL, "action" varchar(16) NOT NULL, "need" varchar(16) NOT NULL, "actor" text NOT NULL, "door" varchar(16) NOT NULL, "created_at" datetime NOT NULL, "subject" varchar(16) NOT NULL, "subject_id" char(32) NOT NULL, "before" text NULL CHECK ((JSON_VALID("before") OR "before" IS NULL)), "after" text NULL CHECK ((JSON_VALID("after") OR "after" IS NULL)), "key_id" char(32) NULL REFERENCES "accounts_apikey" ("id") DEFERRABLE INITIALLY DEFERRED, "user_id" bigint NULL REFERENCES "accounts_user" ("id") DEFERRABLE INITIALLY DEFERRED, "scope_id" char(32) NOT NULL REFERENCES "memory_scope" ("id") DEFERRABLE INITIALLY DEFERRED);
INSERT INTO "memory_event" VALUES(1,1,'c00436f1053c4e71b46b1ae8d48af2aa','create','WRITE','admin@example.com','web','2026-12-26 10:31:55.824540','memory','382e3f0ef3cc45309ae9ffa3db26519c',NULL,'{"scope": "67cb84e1-e314-4125-b508-7c1ba364b9a7", "status": "active", "archive_reason": "", "version": 1}',NULL,1,'67cb84e1e3144125b5087c1ba364b9a7');
INSERT INTO "memory_event" VALUES(2,2,'473179df30fc4fabb566c8aaa683d886','edit','WRITE','admin@example.com','web','2026-12-26 10:31:55.835876','knowledgefile','f18f4f66c41b4ca38d5869226aa81b68',NULL,'{"version": 1, "trashed": false, "rules_source": false}',NULL,1,'67cb84e1e3144125b5087c1ba364b9a7');
INSERT INTO "memory_event" VALUES(3,1,'600ea30505d74f23af64b33b4e0c32d3','create','WRITE','admin@example.com','web','2026-12-26 10:31:55.847655','memory','d3c34cfc1e484fe6ba81854e8ec77c57',NULL,'{"scope": "39fb157a-32b2-42e2-9d8a-83cc70818cdc", "status": "active", "archive_reason": "", "version": 1}',NULL,1,'39fb157a32b242e29d8a83cc70818cdc');
INSERT INTO "memory_event" VALUES(4,2,'b1054f2dd96348ebb208b2618e644e2e','edit','WRITE','admin@example.com','web','2026-12-26 10:31:55.859814','memory','d3c34cfc1e484fe6ba81854e8ec77c57','{"scope": "39fb157a-32b2-42e2-9d8a-83cc70818cdc", "status": "active", "archive_reason": "", "version": 1}','{"scope": "39fb157a-32b2-42e2-9d8a-83cc70818cdc", "status": "active", "archive_reason": "", "version": 2}',NULL,1,'39fb157a32b242e29d8a83cc70818cdc');
INSERT INTO "memory_event" VALUES(5,3,'7a1ae9b871b34cbea8aaa9a44dbd89f5','create','WRITE','admin@example.com','web','2026-12-26 10:31:55.873299','memory','df9aed01275345af94562e313ea648cf',NULL,'{"scope": "39fb157a-32b2-42e2-9d8a-83cc70818cdc", "status": "active", "archive_reason": "", "version": 1}',NULL,1,'39fb157a32b242e29d8a83cc70818cdc');
INSERT INTO "memory_event" VALUES(6,4,'f1879ea9a3974045bdf8dccb2977d2ae','archive','ARCHIVE','admin@example.com','web','2026-12-26 10:31:55.877153','memory','df9aed01275345af94562e313ea648cf','{"scope": "39fb157a-32b2-42e2-9d8a-83cc70818cdc", "status": "active", "archive_reason": "", "version": 1}','{"scope": "39fb157a-32b2-42e2-9d8a-83cc70818cdc", "status": "archived", "archive_reason": "person", "version": 1}',NULL,1,'39fb157a32b242e29d8a83cc70818cdc');
INSERT INTO "memory_event" VALUES(7,5,'63427c8d23ee4dabbde2cd4f4590e5f3','create','WRITE','admin@example.com','web','2026-12-26 10:31:55.880696','memory','c05dae4cc702410e9a696bf5aded88a9',NULL,'{"scope": "39fb157a-32b2-42e2-9d8a-83cc70818cdc", "status": "active", "archive_reason": "", "version": 1}',NULL,1,'39fb157a32b242e29d8a83cc70818cdc');
INSERT INTO "memory_event" VALUES(8,6,'41f4e15341c348a0b336f838d244ec81','delete','WRITE','admin@example.com','web','2026-12-26 10:31:55.885284','memory','c05dae4cc702410e9a696bf5aded88a9','{"scope": "39fb157a-32b2-42e2-9d8a-83cc70818cdc", "status": "active", "archive_reason": "", "version": 1}','{"scope": "39fb157a-32b2-42e2-9d8a-83cc70818cdc", "status": "trashed", "archive_reason": "", "version": 1}',NULL,1,'39fb157a32b242e29d8a83cc70818cdc');
INSERT INTO "memory_event" VALUES(9,7,'8038dd9cc55d47a3b99f55f87665287f','create','WRITE','admin@example.com','web','2026-12-26 10:31:55.890070','memory','7764aaab143e4533833ffc68a7d1e6ca',NULL,'{"scope": "39fb157a-32b2-42e2-9d8a-83cc70818cdc", "status": "active", "archive_reason": "", "version": 1}',NULL,1,'39fb157a32b242e29d8a83cc70818cdc');
INSERT INTO "memory_event" VALUES(10,8,'d7d4eecc3ae3411c9aadc0c2d9f4b74f','erase','ADMINISTER','admin@example.com','web','2026-12-26 10:31:55.896186','memory','7764aaab143e4533833ffc68a7d1e6ca','{"scope": "39fb157a-32b2-42e2-9d8a-83cc70818cdc", "status": "active", "archive_reason": "", "version": 1}',NULL,NULL,1,'39fb157a32b242e29d8a83cc70818cdc');
INSERT INTO "memory_event" VALUES(11,9,'01867b54a69c40c4962add3e2d87d3e5','edit','WRITE','admin@example.com','web','2026-12-26 10:31:55.904029','knowledgefile','5a8d2e2cf6d348e9b4eeb43442c0272b',NULL,'{"version": 1, "trashed": false, "rules_source": false}',NULL,1,'39fb157a32b242e29d8a83cc70818cdc');
INSERT INTO "memory_event" VALUES(12,10,'e893efb7e8be4ad4b55e1672f588f65c','edit','WRITE','admin@example.com','web','2026-12-26 10:31:55.912236','knowledgefile','5a8d2e2cf6d348e9b4eeb43442c0272b','{"version": 1, "trashed": false, "rules_source": false}','{"version": 2, "trashed": false, "rules_source": false}',NULL,1,'39fb157a32b242e29d8a83cc70818cdc');
INSERT INTO "memory_event" VALUES(13,11,'0a8587357efa4f0a8525887359d5bd6d','edit','REPORT','admin@example.com','web','2026-12-26 10:31:55.919265','knowledgefile','cb3a75aa242d408da0e73d31b56f13bb',NULL,'{"version": 1, "trashed": false, "rules_source": false}',NULL,1,'39fb157a32b242e29d8a83cc70818cdc');
INSERT INTO "memory_event" VALUES(14,12,'9984a66e53fa420c81b3b390ef2cdf17','edit','REPORT','admin@example.com','web','2026-12-26 10:31:55.923773','knowledgefile','7fcb44021fd04da2a0e3d41426a6d69b',NULL,'{"version": 1, "trashed": false, "rules_source": false}',NULL,1,'39fb157a32b242e29d8a83cc70818cdc');
INSERT INTO "memory_event" VALUES(15,13,'c997d22ca5d84ef4835c0504af0da51b','delete','WRITE','admin@example.com','web','2026-12-26 10:31:55.929518','knowledgefile','7fcb44021fd04da2a0e3d41426a6d69b','{"version": 1, "trashed": false, "rules_source": false}','{"version": 1, "trashed": true, "rules_source": false}',NULL,1,'39fb157a32b242e29d8a83cc70818cdc');
INSERT INTO "memory_event" VALUES(16,14,'425cd13627034e1684bec8a3e55e6ab4','report','REPORT','Night run (key)','rest','2026-12-26 10:31:55.934069','finding','2053f5793a7342bdaa2fef3b852ce595',NULL,'{"status": "question"}','a0f3e390992e426eb1a0ad87b8f53962',NULL,'39fb157a32b242e29d8a83cc70818cdc');
INSERT INTO "memory_event" VALUES(17,15,'80c7074b3ea84cf5ba79dc66efa17ed5','create','WRITE','admin@example.com','web','2026-12-26 10:31:55.946315','memory','894fbb468dad40fca66c3d773f87f03a',NULL,'{"scope": "39fb157a-32b2-42e2-9d8a-83cc70818cdc", "status": "active", "archive_reason": "", "version": 1}',NULL,1,'39fb157a32b242e29d8a83cc70818cdc');
INSERT INTO "memory_event" VALUES(18,16,'158d67ea6d994df0b93ec6311316d3d4','flag','REPORT','Night run (key)','rest','2026-12-26 10:31:55.952064','flag','5b909297286a4152b90471d6835c5a07',NULL,'{"memory": "894fbb46-8dad-40fc-a66c-3d773f87f03a"}','a0f3e390992e426eb1a0ad87b8f53962',NULL,'39fb157a32b242e29d8a83cc70818cdc');
INSERT INTO "memory_event" VALUES(19,17,'097628f38af942fbb861a6e455e19748','create','WRITE','admin@example.com','web','2026-12-26 10:31:55.962227','memory','8c5fdf955e494901b84081324b395411',NULL,'{"scope": "39fb157a-32b2-42e2-9d8a-83cc70818cdc", "status": "active", "archive_reason": "", "version": 1}',NULL,1,'39fb157a32b242e29d8a83cc70818cdc');
INSERT INTO "memory_event" VALUES(20,18,'2fb2af01af5142189647bd6eeef85575','create','WRITE','admin@example.com','web','2026-12-26 10:31:55.971348','memory','ca9daaf49750403b917af2873b1418fc',NULL,'{"scope": "39fb157a-32b2-42e2-9d8a-83cc70818cdc", "status": "active", "archive_reason": "", "version": 1}',NULL,1,'39fb157a32b242e29d8a83cc70818cdc');
INSERT INTO "memory_event" VALUES(21,19,'b454263fcf1d4dec9d83638c7f9eb7fc','create','WRITE','admin@example.com','web','2026-12-26 10:31:55.984903','memory','7d0bcf48b2b3473ebc2f1f931cd36dd3',NULL,'{"scope": "39fb157a-32b2-42e2-9d8a-83cc70818cdc", "status": "active", "archive_reason": "", "version": 1}',NULL,1,'39fb157a32b242e29d8a83cc70818cdc');
INSERT INTO "memory_event" VALUES(22,20,'fb1305cc2bb14aa783cfd5b4f7a0260a','map','WRITE','admin@example.com','web','2026-12-26 10:31:55.996229','codemap','c3640b93b2c448ddb9e2382a5bd934ef',NULL,'{"version": 1}',NULL,1,'39fb157a32b242e29d8a83cc70818cdc');
INSERT INTO "memory_event" VALUES(23,20,'fb1305cc2bb14aa783cfd5b4f7a0260a','map','WRITE','admin@example.com','web','2026-12-26 10:31:55.996229','knowledgefile','675e3e6a390647348f513bcb5b7aa800',NULL,'{"version": 1, "trashed": false, "rules_source": false}',NULL,1,'39fb157a32b242e29d8a83cc70818cdc');
INSERT INTO "memory_event" VALUES(24,20,'fb1305cc2bb14aa783cfd5b4f7a0260a','map','WRITE','admin@example.com','web','2026-12-26 10:31:55.996229','knowledgefile','82b4e736bc904f8ab2971ba4e2323dc6',NULL,'{"version": 1, "trashed": false, "rules_source": false}',NULL,1,'39fb157a32b242e29d8a83cc70818cdc');
INSERT INTO "memory_event" VALUES(25,20,'fb1305cc2bb14aa783cfd5b4f7a0260a','map','WRITE','admin@example.com','web','2026-12-26 10:31:55.996229','knowledgefile','975c72979d4b41a0963cb0ad6ea77be1',NULL,'{"version": 1, "trashed": false, "rules_source": false}',NULL,1,'39fb157a32b242e29d8a83cc70818cdc');
INSERT INTO "memory_event" VALUES(26,20,'fb1305cc2bb14aa783cfd5b4f7a0260a','map','WRITE','admin@example.com','web','2026-12-26 10:31:55.996229','knowledgefile','a6b4c61e5719436192e3243982462c41',NULL,'{"version": 1, "trashed": false, "rules_source": false}',NULL,1,'39fb157a32b242e29d8a83cc70818cdc');
INSERT INTO "memory_event" VALUES(27,21,'41c8a748ade24261ac488e264c0b4df6','map','WRITE','admin@example.com','web','2026-12-26 10:31:56.025559','codemap','c3640b93b2c448ddb9e2382a5bd934ef','{"version": 1}','{"version": 2}',NULL,1,'39fb157a32b242e29d8a83cc70818cdc');
INSERT INTO "memory_event" VALUES(28,21,'41c8a748ade24261ac488e264c0b4df6','map','WRITE','admin@example.com','web','2026-12-26 10:31:56.025559','knowledgefile','675e3e6a390647348f513bcb5b7aa800','{"version": 1, "trashed": false, "rules_source": false}','{"version": 2, "trashed": false, "rules_source": false}',NULL,1,'39fb157a32b242e29d8a83cc70818cdc');
INSERT INTO "memory_event" VALUES(29,21,'41c8a748ade24261ac488e264c0b4df6','map','WRITE','admin@example.com','web','2026-12-26 10:31:56.025559','knowledgefile','82b4e736bc904f8ab2971ba4e2323dc6','{"version": 1, "trashed": false, "rules_source": false}','{"version": 2, "trashed": false, "rules_source": false}',NULL,1,'39fb157a32b242e29d8a83cc70818cdc');
INSERT INTO "memory_event" VALUES(30,22,'65e8e344ecb444e994fcfc70b1e50298','create','WRITE','admin@example.com','web','2026-12-26 10:31:56.041776','memory','0ca46c9ec52a4e4bba398a08e54c724c',NULL,'{"scope": "39fb157a-32b2-42e2-9d8a-83cc70818cdc", "status": "active", "archive_reason": "", "version": 1}',NULL,1,'39fb157a32b242e29d8a83cc70818cdc');
INSERT INTO "memory_event" VALUES(31,23,'27aed98997ab4fa28d91382f5c63b339','create','WRITE','admin@example.com','web','2026-12-26 10:31:56.052578','memory','a821c290ac614b21a8cdd9faa197a94f',NULL,'{"scope": "39fb157a-32b2-42e2-9d8a-83cc70818cdc", "status": "active", "archive_reason": "", "version": 1}',NULL,1,'39fb157a32b242e29d8a83cc70818cdc');
INSERT INTO "memory_event" VALUES(32,24,'a70061ce0eb64b838376c42e877ccde7','remember','REPORT','Night run (key)','rest','2026-12-26 10:31:56.067249','memory','f9a2859be3954001b000aaa18f8cb420',NULL,'{"scope": "39fb157a-32b2-42e2-9d8a-83cc70818cdc", "status": "active", "archive_reason": "", "version": 1}','a0f3e390992e426eb1a0ad87b8f53962',NULL,'39fb157a32b242e29d8a83cc70818cdc');
INSERT INTO "memory_event" VALUES(33,25,'3f8acae97bc149af8ee03429cbd6934b','create','WRITE','admin@example.com','web','2026-12-26 10:31:56.075814','memory','0ea7b46b0d9e4b01b2288851aceb5630',NULL,'{"scope": "39fb157a-32b2-42e2-9d8a-83cc70818cdc", "status": "active", "archive_reason": "", "version": 1}',NULL,1,'39fb157a32b242e29d8a83cc70818cdc');
INSERT INTO "memory_event" VALUES(34,26,'93b3cc95de454471998febbc17513c9d','decide','REVIEW','admin@example.com','web','2026-12-26 10:31:56.083377','decision','73a6d81df0ab432cb11df1280ed8daf6',NULL,'{"reason": "stale", "memory": "d3c34cfc-1e48-4fe6-ba81-854e8ec77c57"}',NULL,1,'39fb157a32b242e29d8a83cc70818cdc');
INSERT INTO "memory_event" VALUES(35,27,'7d7678539d0845be96a48d07b4f0ca66','decide','REVIEW','admin@example.com','web','2026-12-26 10:31:56.107224','decision','e46478bcfc0d4259a759826f70180ce5',NULL,'{"reason": "duplicate", "memory": "0ca46c9e-c52a-4e4b-ba39-8a08e54c724c"}',NULL,1,'39fb157a32b242e29d8a83cc70818cdc');
INSERT INTO "memory_event" VALUES(36,28,'91cdc582d4714f66865f43446d9fddc4','remember','REPORT','Night run (key)','rest','2026-12-26 10:31:58.240403','memory','e15c8904ae494d9db8a706fc3d2ee906',NULL,'{"scope": "39fb157a-32b2-42e2-9d8a-83cc70818cdc", "status": "active", "archive_reason": "", "version": 1}','a0f3e390992e426eb1a0ad87b8f53962',NULL,'39fb157a32b242e29d8a83cc70818cdc');
CREATE TABLE "memory_filerevision" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "version" integer unsigned NOT NULL CHECK ("version" >= 0), "editor" text NOT NULL, "door" varchar(16) NOT NULL, "updated_at" datetime NOT NULL, "content" text NOT NULL, "by_key" bool NOT NULL, "file_id" char(32) NOT NULL REFERENCES "memory_knowledgefile" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "one_file_revision" UNIQUE ("file_id", "version"));
INSERT INTO "memory_filerevision" VALUES(1,1,'admin@example.com','web','2026-12-26 10:31:55.904029','Carts last an hour.',0,'5a8d2e2cf6d348e9b4eeb43442c0272b');
INSERT INTO "memory_filerevision" VALUES(2,1,'admin@example.com','web','2026-12-26 10:31:55.996229','# Routes of `web`

| Methods | Path | Auth | Defined in |
| --- | --- | --- | --- |
| `GET` | `/cart` | `x` | `a.py:1` |',0,'675e3e6a390647348f513bcb5b7aa800');
INSERT INTO "memory_filerevision" VALUES(3,1,'admin@example.com','web','2026-12-26 10:31:55.996229','# Auth of `web`

"None detected" means that the parser saw no check. Middleware, a proxy or the handler''s own code may still make one.

## Auth: `x`

| Methods | Path | Defined in |
| --- | --- | --- |
| `GET` | `/cart` | `a.py:1` |',0,'82b4e736bc904f8ab2971ba4e2323dc6');
CREATE TABLE "memory_finding" ("id" char(32) NOT NULL PRIMARY KEY, "title" varchar(200) NOT NULL, "detail" text NOT NULL, "rule" text NOT NULL, "status" varchar(16) NOT NULL, "author" text NOT NULL, "run" varchar(200) NOT NULL, "decided_by" text NOT NULL, "created_at" datetime NOT NULL, "updated_at" datetime NOT NULL, "key_id" char(32) NULL REFERENCES "accounts_apikey" ("id") DEFERRABLE INITIALLY DEFERRED, "scope_id" char(32) NOT NULL REFERENCES "memory_scope" ("id") DEFERRABLE INITIALLY DEFERRED);
INSERT INTO "memory_finding" VALUES('2053f5793a7342bdaa2fef3b852ce595','Cart stays','Full after a day','A cart empties after 30 minutes.','question','Night run (key)','','','2026-12-26 10:31:55.934069','2026-12-26 10:31:55.934069','a0f3e390992e426eb1a0ad87b8f53962','39fb157a32b242e29d8a83cc70818cdc');
CREATE TABLE "memory_flag" ("id" char(32) NOT NULL PRIMARY KEY, "memory_version" integer unsigned NOT NULL CHECK ("memory_version" >= 0), "reason" text NOT NULL, "correction" text NOT NULL, "author" text NOT NULL, "run" varchar(200) NOT NULL, "created_at" datetime NOT NULL, "decision_id" char(32) NULL REFERENCES "memory_decision" ("id") DEFERRABLE INITIALLY DEFERRED, "key_id" char(32) NULL REFERENCES "accounts_apikey" ("id") DEFERRABLE INITIALLY DEFERRED, "memory_id" char(32) NOT NULL REFERENCES "memory_memory" ("id") DEFERRABLE INITIALLY DEFERRED, "scope_id" char(32) NOT NULL REFERENCES "memory_scope" ("id") DEFERRABLE INITIALLY DEFERRED);
INSERT INTO "memory_flag" VALUES('5b909297286a4152b90471d6835c5a07',1,'<b>Refused</b>','The proxy listens on 443','Night run (key)','ci-7','2026-12-26 10:31:55.957602',NULL,'a0f3e390992e426eb1a0ad87b8f53962','894fbb468dad40fca66c3d773f87f03a','39fb157a32b242e29d8a83cc70818cdc');
CREATE TABLE "memory_knowledgefile" ("version" integer unsigned NOT NULL CHECK ("version" >= 0), "editor" text NOT NULL, "door" varchar(16) NOT NULL, "updated_at" datetime NOT NULL, "content" text NOT NULL, "by_key" bool NOT NULL, "id" char(32) NOT NULL PRIMARY KEY, "path" varchar(255) NOT NULL, "size" integer unsigned NOT NULL CHECK ("size" >= 0), "scope_id" char(32) NOT NULL REFERENCES "memory_scope" ("id") DEFERRABLE INITIALLY DEFERRED, "entry_starts" text NOT NULL CHECK ((JSON_VALID("entry_starts") OR "entry_starts" IS NULL)), "rules_source" bool NOT NULL, "trashed_at" datetime NULL, CONSTRAINT "one_file_a_path" UNIQUE ("scope_id", "path"));
INSERT INTO "memory_knowledgefile" VALUES(1,'admin@example.com','web','2026-12-26 10:31:55.835876','Never test in production.',0,'f18f4f66c41b4ca38d5869226aa81b68','rules.md',25,'67cb84e1e3144125b5087c1ba364b9a7','[]',0,NULL);
INSERT INTO "memory_knowledgefile" VALUES(2,'admin@example.com','web','2026-12-26 10:31:55.912236','A cart empties after 30 minutes.',0,'5a8d2e2cf6d348e9b4eeb43442c0272b','rules.md',32,'39fb157a32b242e29d8a83cc70818cdc','[]',0,NULL);
INSERT INTO "memory_knowledgefile" VALUES(1,'admin@example.com','web','2026-12-26 10:31:55.919265','# Refunds
A refund takes five days.',0,'cb3a75aa242d408da0e73d31b56f13bb','api.md',35,'39fb157a32b242e29d8a83cc70818cdc','[]',0,NULL);
INSERT INTO "memory_knowledgefile" VALUES(1,'admin@example.com','web','2026-12-26 10:31:55.923773','Out of date',0,'7fcb44021fd04da2a0e3d41426a6d69b','notes/old.md',11,'39fb157a32b242e29d8a83cc70818cdc','[]',0,'2026-12-26 10:31:55.929518');
INSERT INTO "memory_knowledgefile" VALUES(2,'admin@example.com','web','2026-12-26 10:31:56.025559','# Routes of `web`

| Methods | Path | Auth | Defined in |
| --- | --- | --- | --- |
| `GET` | `/shop/cart` | `x` | `a.py:1` |',0,'675e3e6a390647348f513bcb5b7aa800','code/web/routes.md',125,'39fb157a32b242e29d8a83cc70818cdc','[]',0,NULL);
INSERT INTO "memory_knowledgefile" VALUES(2,'admin@example.com','web','2026-12-26 10:31:56.025559','# Auth of `web`

"None detected" means that the parser saw no check. Middleware, a proxy or the handler''s own code may still make one.

## Auth: `x`

| Methods | Path | Defined in |
| --- | --- | --- |
| `GET` | `/shop/cart` | `a.py:1` |',0,'82b4e736bc904f8ab2971ba4e2323dc6','code/web/auth.md',237,'39fb157a32b242e29d8a83cc70818cdc','[]',0,NULL);
INSERT INTO "memory_knowledgefile" VALUES(1,'admin@example.com','web','2026-12-26 10:31:55.996229','# Models of `web`

None detected.',0,'975c72979d4b41a0963cb0ad6ea77be1','code/web/models.md',33,'39fb157a32b242e29d8a83cc70818cdc','[]',0,NULL);
INSERT INTO "memory_knowledgefile" VALUES(1,'admin@example.com','web','2026-12-26 10:31:55.996229','# Components of `web`

None detected.',0,'a6b4c61e5719436192e3243982462c41','code/web/components.md',37,'39fb157a32b242e29d8a83cc70818cdc','[]',0,NULL);
CREATE TABLE "memory_lastsent" ("memory_id" char(32) NOT NULL PRIMARY KEY, "at" datetime NOT NULL);
INSERT INTO "memory_lastsent" VALUES('0ca46c9ec52a4e4bba398a08e54c724c','2026-12-26 10:31:56.121664');
INSERT INTO "memory_lastsent" VALUES('0ea7b46b0d9e4b01b2288851aceb5630','2026-12-26 10:31:56.121664');
INSERT INTO "memory_lastsent" VALUES('382e3f0ef3cc45309ae9ffa3db26519c','2026-12-26 10:31:56.121664');
INSERT INTO "memory_lastsent" VALUES('7d0bcf48b2b3473ebc2f1f931cd36dd3','2026-12-26 10:31:56.121664');
INSERT INTO "memory_lastsent" VALUES('894fbb468dad40fca66c3d773f87f03a','2026-12-26 10:31:56.121664');
INSERT INTO "memory_lastsent" VALUES('8c5fdf955e494901b84081324b395411','2026-12-26 10:31:56.121664');
INSERT INTO "memory_lastsent" VALUES('a821c290ac614b21a8cdd9faa197a94f','2026-12-26 10:31:56.121664');
INSERT INTO "memory_lastsent" VALUES('ca9daaf49750403b917af2873b1418fc','2026-12-26 10:31:56.121664');
INSERT INTO "memory_lastsent" VALUES('d3c34cfc1e484fe6ba81854e8ec77c57','2026-12-26 10:31:56.121664');
INSERT INTO "memory_lastsent" VALUES('f9a2859be3954001b000aaa18f8cb420','2026-12-26 10:31:56.121664');
CREATE TABLE "memory_memory" ("version" integer unsigned NOT NULL CHECK ("version" >= 0), "editor" text NOT NULL, "door" varchar(16) NOT NULL, "updated_at" datetime NOT NULL, "title" varchar(200) NOT NULL, "content" text NOT NULL, "category" varchar(32) NOT NULL, "importance" varchar(16) NOT NULL, "source" varchar(16) NOT NULL, "id" char(32) NOT NULL PRIMARY KEY, "status" varchar(16) NOT NULL, "archive_reason" varchar(16) NOT NULL, "author" text NOT NULL, "run" varchar(200) NOT NULL, "created_at" datetime NOT NULL, "active_since" datetime NOT NULL, "trashed_at" datetime NULL, "repeat_key" varchar(64) NOT NULL, "content_key" varchar(64) NOT NULL, "folded" text NOT NULL, "size" integer unsigned NOT NULL CHECK ("size" >= 0), "key_id" char(32) NULL REFERENCES "accounts_apikey" ("id") DEFERRABLE INITIALLY DEFERRED, "scope_id" char(32) NOT NULL REFERENCES "memory_scope" ("id") DEFERRABLE INITIALLY DEFERRED);
INSERT INTO "memory_memory" VALUES(1,'admin@example.com','web','2026-12-26 10:31:55.824540','Währung','Prices are in €, 价格含税','project','medium','manual','382e3f0ef3cc45309ae9ffa3db26519c','active','','admin@example.com','','2026-12-26 10:31:55.824540','2026-12-26 10:31:55.824540',NULL,'a995c38e54e3a5d5f70b38a860d4f08cb0a281f7ea1e92f84e3ade2a361c928f','8fa67ea81ac1372bb7ea8e176dedeb7b8943731c9f9f7fce41217eb2d8688802','wahrung
prices are in €, 价格含税',39,NULL,'67cb84e1e3144125b5087c1ba364b9a7');
INSERT INTO "memory_memory" VALUES(2,'admin@example.com','web','2026-12-26 10:31:55.859814','Releases','Releases leave on Tuesday','project','medium','manual','d3c34cfc1e484fe6ba81854e8ec77c57','active','','admin@example.com','','2026-12-26 10:31:55.847655','2026-12-26 10:31:55.847655',NULL,'3cdb12b6dfb24b59700b9712184a88a78ec9fc8b8bb703d5336bc85dfba6423c','bd884f0d711bf382a8e4ff169e898610ede952f453658b0017a8d8c6d2a049c8','releases
releases leave on tuesday',33,NULL,'39fb157a32b242e29d8a83cc70818cdc');
INSERT INTO "memory_memory" VALUES(1,'admin@example.com','web','2026-12-26 10:31:55.873299','Fax','Orders come by fax','project','medium','manual','df9aed01275345af94562e313ea648cf','archived','person','admin@example.com','','2026-12-26 10:31:55.873299','2026-12-26 10:31:55.873299',NULL,'b51278074c22a63ca21305ea6532cb354a9ac0fed81055cc8c769b019ecbac23','c49bcd055226d77bc3147531bbeed8b695688cda609a3563a789b1e8047643e6','fax
orders come by fax',21,NULL,'39fb157a32b242e29d8a83cc70818cdc');
INSERT INTO "memory_memory" VALUES(1,'admin@example.com','web','2026-12-26 10:31:55.880696','Typo','Entered twice','project','medium','manual','c05dae4cc702410e9a696bf5aded88a9','trashed','','admin@example.com','','2026-12-26 10:31:55.880696','2026-12-26 10:31:55.880696','2026-12-26 10:31:55.885284','0e81b1b462174dfc650bcf214586bb11c4c438a8ba3412631e82a8b2c9ec85a4','1220e0b9ce2147e2a315bcc93ddb1435d5befb1c4e385b311b912c671512cab3','typo
entered twice',17,NULL,'39fb157a32b242e29d8a83cc70818cdc');
INSERT INTO "memory_memory" VALUES(1,'admin@example.com','web','2026-12-26 10:31:55.946315','Proxy port','The proxy listens on 80','project','medium','manual','894fbb468dad40fca66c3d773f87f03a','active','','admin@example.com','','2026-12-26 10:31:55.946315','2026-12-26 10:31:55.946315',NULL,'1dae0b6646bfa50edbad0a2b3a893d942b318b96adc335fa61964d27995643b7','9e8d6f00f88d8386c2c15b4a6f07a78a231e11aea6a307f0eda8b06eb7727623','proxy port
the proxy listens on 80',33,NULL,'39fb157a32b242e29d8a83cc70818cdc');
INSERT INTO "memory_memory" VALUES(1,'admin@example.com','web','2026-12-26 10:31:55.962227','Login','Login is at /login','project','medium','manual','8c5fdf955e494901b84081324b395411','active','','admin@example.com','','2026-12-26 10:31:55.962227','2026-12-26 10:31:55.962227',NULL,'c7025a9578c84cdefc23d0f4c4f192ab91cb9a718be0b1752e6a6be9959d67a5','3b5016927044d5e409a5ec1c9ef4f131658eb9fcd7981c9b351e26c34f769465','login
login is at /login',23,NULL,'39fb157a32b242e29d8a83cc70818cdc');
INSERT INTO "memory_memory" VALUES(1,'admin@example.com','web','2026-12-26 10:31:55.971348','Login','Login is at /signin','project','medium','manual','ca9daaf49750403b917af2873b1418fc','active','','admin@example.com','','2026-12-26 10:31:55.971348','2026-12-26 10:31:55.971348',NULL,'58c91128a90549e6ff335b09a19c3ae4030f3652680ddfef8fc4f364d3e630ce','90a9b1c1f41f59006a30285a499344acecbc7a805c7a2ca245ba792364b3a1aa','login
login is at /signin',24,NULL,'39fb157a32b242e29d8a83cc70818cdc');
INSERT INTO "memory_memory" VALUES(1,'admin@example.com','web','2026-12-26 10:31:55.984903','Basket','Open /cart to see what was picked','project','medium','manual','7d0bcf48b2b3473ebc2f1f931cd36dd3','active','','admin@example.com','','2026-12-26 10:31:55.984903','2026-12-26 10:31:55.984903',NULL,'4393750bdfa26e56a188e8b6afabbd29520340736e60502446a648ec416cf557','4cec594ed86d863ccfd932073a4e51608964b02bb0a2f03dce14940750bf47c1','basket
open /cart to see what was picked',39,NULL,'39fb157a32b242e29d8a83cc70818cdc');
INSERT INTO "memory_memory" VALUES(1,'admin@example.com','web','2026-12-26 10:31:56.041776','Deploys','Deploys go out from the main branch every weekday morning','project','medium','manual','0ca46c9ec52a4e4bba398a08e54c724c','active','','admin@example.com','','2026-12-26 10:31:56.041776','2026-12-26 10:31:56.041776',NULL,'e488a8bff7dcd68ac3e8a3852901210a2265def91eb23ec84e428f60159c5586','5df7eacff1669299566ba072066aaad2f933a9607cb4f6e87f53d85b259e5c31','deploys
deploys go out from the main branch every weekday morning',64,NULL,'39fb157a32b242e29d8a83cc70818cdc');
INSERT INTO "memory_memory" VALUES(1,'admin@example.com','web','2026-12-26 10:31:56.052578','Deploys','Deploys go out from the main branch every weekday morning.','project','medium','manual','a821c290ac614b21a8cdd9faa197a94f','active','','admin@example.com','','2026-12-26 10:31:56.052578','2026-12-26 10:31:56.052578',NULL,'ad3be8ab688a67756b198b1970e59fc3770c96c7627e369daf21db30c2f74b57','f398a992d52117c807a1f1cd1f91ad5c9baabf52c494c66a14ae69d5afb535a0','deploys
deploys go out from the main branch every weekday morning.',65,NULL,'39fb157a32b242e29d8a83cc70818cdc');
INSERT INTO "memory_memory" VALUES(1,'Night run (key)','rest','2026-12-26 10:31:56.067249','The cache is Redis','The cache is Redis','project','low','learned','f9a2859be3954001b000aaa18f8cb420','active','','Night run (key)','ci-8','2026-12-26 10:31:56.067249','2026-12-26 10:31:56.067249',NULL,'47f2c9fcdb721e6e48136822ac570926abc1a4bc5a4acafcd28cbea65b641e41','4c0461e994fdf2aecf6ffc3e89a7b7bdba737ad179710bc0dcc5c0e3a5bc870d','the cache is redis
the cache is redis',36,'a0f3e390992e426eb1a0ad87b8f53962','39fb157a32b242e29d8a83cc70818cdc');
INSERT INTO "memory_memory" VALUES(1,'admin@example.com','web','2026-09-26 10:31:56.081591','Support hours','Nobody answers on Sundays','project','medium','manual','0ea7b46b0d9e4b01b2288851aceb5630','active','','admin@example.com','','2026-12-26 10:31:56.075814','2026-12-26 10:31:56.075814',NULL,'9c2e395e81359b252f90f145fa595619366dc9fc636804cdaa43ceec9040ead7','a6b401dd39d7220d3861743dc2b391bc7d9f58e02f3f184bdb6103fd379cf0c0','support hours
nobody answers on sundays',38,NULL,'39fb157a32b242e29d8a83cc70818cdc');
INSERT INTO "memory_memory" VALUES(1,'Night run (key)','rest','2026-12-26 10:31:58.240403','​','​
Taxes are rounded up','project','low','learned','e15c8904ae494d9db8a706fc3d2ee906','active','','Night run (key)','','2026-12-26 10:31:58.240403','2026-12-26 10:31:58.240403',NULL,'cb886a37be29bf5254bdde16a61ac268e84f04201c578cdd1477d10708ea9f4a','2f7aa8faf4eb5ec9355c4ecad7c8466023e81faf63a0f8828f0005342c416238','​
​
taxes are rounded up',27,'a0f3e390992e426eb1a0ad87b8f53962','39fb157a32b242e29d8a83cc70818cdc');
CREATE TABLE "memory_pair" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "first" char(32) NOT NULL, "second" char(32) NOT NULL, "reason" varchar(16) NOT NULL, "scope_id" char(32) NOT NULL REFERENCES "memory_scope" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "one_pair" UNIQUE ("scope_id", "first", "second"));
INSERT INTO "memory_pair" VALUES(1,'8c5fdf955e494901b84081324b395411','ca9daaf49750403b917af2873b1418fc','conflict','39fb157a32b242e29d8a83cc70818cdc');
INSERT INTO "memory_pair" VALUES(2,'0ca46c9ec52a4e4bba398a08e54c724c','a821c290ac614b21a8cdd9faa197a94f','duplicate','39fb157a32b242e29d8a83cc70818cdc');
CREATE TABLE "memory_receipt" ("id" char(32) NOT NULL PRIMARY KEY, "door" varchar(16) NOT NULL, "run" varchar(200) NOT NULL, "task" text NOT NULL, "budget" integer unsigned NOT NULL CHECK ("budget" >= 0), "tokens" integer unsigned NOT NULL CHECK ("tokens" >= 0), "included_count" integer unsigned NOT NULL CHECK ("included_count" >= 0), "omitted_count" integer unsigned NOT NULL CHECK ("omitted_count" >= 0), "withheld_count" integer unsigned NOT NULL CHECK ("withheld_count" >= 0), "references" text NOT NULL CHECK ((JSON_VALID("references") OR "references" IS NULL)), "created_at" datetime NOT NULL, "key_id" char(32) NOT NULL REFERENCES "accounts_apikey" ("id") DEFERRABLE INITIALLY DEFERRED, "scope_id" char(32) NOT NULL REFERENCES "memory_scope" ("id") DEFERRABLE INITIALLY DEFERRED);
INSERT INTO "memory_receipt" VALUES('9a53482e8b564fae9fa81cfa2ede2232','rest','nightly-1','Check the cart',16000,336,10,0,0,'{"project": "Shop", "documents": [["f18f4f66-c41b-4ca3-8d58-69226aa81b68", 1, "organization_rules", 25, false], ["5a8d2e2c-f6d3-48e9-b4ee-b43442c0272b", 2, "rules", 32, false]], "entries": [["7d0bcf48-b2b3-473e-bc2f-1f931cd36dd3", 1, false, false], ["0ea7b46b-0d9e-4b01-b228-8851aceb5630", 1, false, false], ["a821c290-ac61-4b21-a8cd-d9faa197a94f", 1, false, false], ["0ca46c9e-c52a-4e4b-ba39-8a08e54c724c", 1, false, false], ["ca9daaf4-9750-403b-917a-f2873b1418fc", 1, false, false], ["8c5fdf95-5e49-4901-b840-81324b395411", 1, false, false], ["894fbb46-8dad-40fc-a66c-3d773f87f03a", 1, false, false], ["d3c34cfc-1e48-4fe6-ba81-854e8ec77c57", 2, false, false], ["382e3f0e-f3cc-4530-9ae9-ffa3db26519c", 1, false, true], ["f9a2859b-e395-4001-b000-aaa18f8cb420", 1, true, false]], "omitted": [], "marks": {"7d0bcf48-b2b3-473e-bc2f-1f931cd36dd3": "outdated", "894fbb46-8dad-40fc-a66c-3d773f87f03a": "disputed"}, "titles_listed": 0, "file_names": ["api.md", "code/web/auth.md", "code/web/components.md", "code/web/models.md", "code/web/routes.md"], "file_count": 5, "open_findings": 1}','2026-12-26 10:31:56.121664','a0f3e390992e426eb1a0ad87b8f53962','39fb157a32b242e29d8a83cc70818cdc');
CREATE TABLE "memory_revision" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "version" integer unsigned NOT NULL CHECK ("version" >= 0), "editor" text NOT NULL, "door" varchar(16) NOT NULL, "updated_at" datetime NOT NULL, "title" varchar(200) NOT NULL, "content" text NOT NULL, "category" varchar(32) NOT NULL, "importance" varchar(16) NOT NULL, "source" varchar(16) NOT NULL, "memory_id" char(32) NOT NULL REFERENCES "memory_memory" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "one_revision" UNIQUE ("memory_id", "version"));
INSERT INTO "memory_revision" VALUES(1,1,'admin@example.com','web','2026-12-26 10:31:55.847655','Releases','Releases leave on Monday','project','medium','manual','d3c34cfc1e484fe6ba81854e8ec77c57');
CREATE TABLE "memory_scope" ("id" char(32) NOT NULL PRIMARY KEY, "max_memories" integer unsigned NOT NULL CHECK ("max_memories" >= 0), "hold_learned" bool NOT NULL, "briefing_budget" integer unsigned NOT NULL CHECK ("briefing_budget" >= 0), "review_after_days" integer unsigned NOT NULL CHECK ("review_after_days" >= 0), "version" bigint unsigned NOT NULL CHECK ("version" >= 0), "organization_id" char(32) NOT NULL REFERENCES "accounts_organization" ("id") DEFERRABLE INITIALLY DEFERRED, "project_id" char(32) NULL UNIQUE REFERENCES "accounts_project" ("id") DEFERRABLE INITIALLY DEFERRED, "compared_inherited_version" bigint unsigned NOT NULL CHECK ("compared_inherited_version" >= 0), "compared_version" bigint unsigned NOT NULL CHECK ("compared_version" >= 0), "embedded_model" varchar(16) NOT NULL, "embedded_version" bigint unsigned NOT NULL CHECK ("embedded_version" >= 0));
INSERT INTO "memory_scope" VALUES('39fb157a32b242e29d8a83cc70818cdc',100,0,16000,90,28,'693b7b3975b2477f9b1b323b4a7b697d','69996b4ed102408b994ba9170351d2df',2,26,'6e40823f560c4b9f',27);
INSERT INTO "memory_scope" VALUES('67cb84e1e3144125b5087c1ba364b9a7',100,0,16000,90,2,'693b7b3975b2477f9b1b323b4a7b697d',NULL,0,0,'6e40823f560c4b9f',2);
CREATE TABLE "memory_storedvector" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "model" varchar(16) NOT NULL, "text_key" varchar(32) NOT NULL, "subject_id" char(32) NOT NULL, "data" BLOB NOT NULL, "scope_id" char(32) NOT NULL REFERENCES "memory_scope" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "one_vector" UNIQUE ("scope_id", "model", "text_key"));
INSERT INTO "memory_storedvector" VALUES(1,'6e40823f560c4b9f','76da90c72783acfb43041d94c924e59c','8c5fdf955e494901b84081324b395411',X'003C000000000000000000000000000000000000','39fb157a32b242e29d8a83cc70818cdc');
INSERT INTO "memory_storedvector" VALUES(2,'6e40823f560c4b9f','adc3a7fbf4d6cc6c0969977d2ad2b3c1','ca9daaf49750403b917af2873b1418fc',X'003C000000000000000000000000000000000000','39fb157a32b242e29d8a83cc70818cdc');
INSERT INTO "memory_storedvector" VALUES(3,'6e40823f560c4b9f','93a4f99a76483cc27d7d4f7dc4d9f6b7','0ca46c9ec52a4e4bba398a08e54c724c',X'0000000000000000000000000000000000000000','39fb157a32b242e29d8a83cc70818cdc');
INSERT INTO "memory_storedvector" VALUES(4,'6e40823f560c4b9f','9af208dac7eeeb0ed111608e6887b9a6','894fbb468dad40fca66c3d773f87f03a',X'0000000000000000000000000000000000000000','39fb157a32b242e29d8a83cc70818cdc');
INSERT INTO "memory_storedvector" VALUES(5,'6e40823f560c4b9f','82b18432eda5af02ec1c10695ba2dab6','7d0bcf48b2b3473ebc2f1f931cd36dd3',X'0000000000000000000000000000000000000000','39fb157a32b242e29d8a83cc70818cdc');
INSERT INTO "memory_storedvector" VALUES(6,'6e40823f560c4b9f','6ee57ad8a7a624be03404d6581fea6d9','a821c290ac614b21a8cdd9faa197a94f',X'0000000000000000000000000000000000000000','39fb157a32b242e29d8a83cc70818cdc');
INSERT INTO "memory_storedvector" VALUES(7,'6e40823f560c4b9f','573bde3d0b025f95c448cbe66de62347','d3c34cfc1e484fe6ba81854e8ec77c57',X'0000000000000000000000000000000000000000','39fb157a32b242e29d8a83cc70818cdc');
INSERT INTO "memory_storedvector" VALUES(8,'6e40823f560c4b9f','fdfae5dcf5090e2bd05fcf22efdcd655','0ea7b46b0d9e4b01b2288851aceb5630',X'0000000000000000000000000000000000000000','39fb157a32b242e29d8a83cc70818cdc');
INSERT INTO "memory_storedvector" VALUES(9,'6e40823f560c4b9f','33b700efa97c3fb4ba846627b5123d4d','382e3f0ef3cc45309ae9ffa3db26519c',X'0000000000000000000000000000000000000000','67cb84e1e3144125b5087c1ba364b9a7');
INSERT INTO "memory_storedvector" VALUES(10,'6e40823f560c4b9f','6084bab6eb840142e7d8823da65893dc','f9a2859be3954001b000aaa18f8cb420',X'000000000000003C000000000000000000000000','39fb157a32b242e29d8a83cc70818cdc');
INSERT INTO "memory_storedvector" VALUES(11,'6e40823f560c4b9f','286d3e3698f16c63dacb2c84852969f3','f18f4f66c41b4ca38d5869226aa81b68',X'0000000000000000000000000000000000000000','67cb84e1e3144125b5087c1ba364b9a7');
INSERT INTO "memory_storedvector" VALUES(12,'6e40823f560c4b9f','02d3dfa6e49786e0a0e4d5f36fba83cf','82b4e736bc904f8ab2971ba4e2323dc6',X'0000000000000000000000000000000000000000','39fb157a32b242e29d8a83cc70818cdc');
INSERT INTO "memory_storedvector" VALUES(13,'6e40823f560c4b9f','00a2dc5b32b0f6ad6a173415f52cfefd','82b4e736bc904f8ab2971ba4e2323dc6',X'0000000000000000000000000000000000000000','39fb157a32b242e29d8a83cc70818cdc');
INSERT INTO "memory_storedvector" VALUES(14,'6e40823f560c4b9f','ba1cdb709dc1edbd0e68664aa9303cc9','a6b4c61e5719436192e3243982462c41',X'0000000000000000000000000000000000000000','39fb157a32b242e29d8a83cc70818cdc');
INSERT INTO "memory_storedvector" VALUES(15,'6e40823f560c4b9f','982fc4cf111e875cfd142256c7a849e6','5a8d2e2cf6d348e9b4eeb43442c0272b',X'0000000000000000000000000000000000000000','39fb157a32b242e29d8a83cc70818cdc');
INSERT INTO "memory_storedvector" VALUES(16,'6e40823f560c4b9f','21e47e5590b95432020f6f3c79c872d5','675e3e6a390647348f513bcb5b7aa800',X'0000000000000000000000000000000000000000','39fb157a32b242e29d8a83cc70818cdc');
INSERT INTO "memory_storedvector" VALUES(17,'6e40823f560c4b9f','03a124ce4a887f290fec7fc9c73fcc3b','975c72979d4b41a0963cb0ad6ea77be1',X'0000000000000000000000000000000000000000','39fb157a32b242e29d8a83cc70818cdc');
INSERT INTO "memory_storedvector" VALUES(18,'6e40823f560c4b9f','29430f8bad2c7cde74ac9b9aa818439a','cb3a75aa242d408da0e73d31b56f13bb',X'0000003C00000000000000000000000000000000','39fb157a32b242e29d8a83cc70818cdc');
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
INSERT INTO "sqlite_sequence" VALUES('memory_event',36);
INSERT INTO "sqlite_sequence" VALUES('memory_revision',1);
INSERT INTO "sqlite_sequence" VALUES('memory_allowedsecret',1);
INSERT INTO "sqlite_sequence" VALUES('memory_filerevision',3);
INSERT INTO "sqlite_sequence" VALUES('memory_storedvector',18);
COMMIT;
