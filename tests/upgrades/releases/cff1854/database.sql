BEGIN TRANSACTION;
CREATE TABLE "account_emailaddress" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "verified" bool NOT NULL, "primary" bool NOT NULL, "user_id" bigint NOT NULL REFERENCES "accounts_user" ("id") DEFERRABLE INITIALLY DEFERRED, "email" varchar(254) NOT NULL);
CREATE TABLE "account_emailconfirmation" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "created" datetime NOT NULL, "sent" datetime NULL, "key" varchar(64) NOT NULL UNIQUE, "email_address_id" integer NOT NULL REFERENCES "account_emailaddress" ("id") DEFERRABLE INITIALLY DEFERRED);
CREATE TABLE "accounts_apikey" ("id" char(32) NOT NULL PRIMARY KEY, "name" varchar(100) NOT NULL, "access" varchar(16) NOT NULL, "prefix" varchar(16) NOT NULL, "token_hash" varchar(64) NOT NULL UNIQUE, "created_at" datetime NOT NULL, "last_used_at" datetime NULL, "expires_at" datetime NULL, "revoked_at" datetime NULL, "maker_id" bigint NULL REFERENCES "accounts_user" ("id") DEFERRABLE INITIALLY DEFERRED, "organization_id" char(32) NOT NULL REFERENCES "accounts_organization" ("id") DEFERRABLE INITIALLY DEFERRED, "project_id" char(32) NULL REFERENCES "accounts_project" ("id") DEFERRABLE INITIALLY DEFERRED, "granted_to" text DEFAULT '' NOT NULL, "service_maker_id" bigint NULL REFERENCES "accounts_user" ("id") DEFERRABLE INITIALLY DEFERRED);
INSERT INTO "accounts_apikey" VALUES('47e9a79f5874461a87a3f50cd4530d0e','Bootstrap','write','cok_2kvXex','5642068b0f27fa443e3dd9e20d9218f72b2ca34a273c07cc28bfe556df1dd363','2027-01-01 08:44:22.695211','2027-01-01 08:44:36.369464',NULL,NULL,1,'cca067fdf2754142817eb5a30b63e2ca',NULL,'',NULL);
INSERT INTO "accounts_apikey" VALUES('2dd1bbf76d5249ec9d7828dc1bc78e44','Night run','agent','cok_KULFQz','68340e2f12a2cd9f6af9e994feeb876a9d47105160470ebe9916dfe84e034c61','2027-01-01 08:44:27.220122','2027-01-01 08:44:27.252232',NULL,NULL,1,'cca067fdf2754142817eb5a30b63e2ca','5b571ca475f94cd986377b62230d836a','',NULL);
INSERT INTO "accounts_apikey" VALUES('71121e3b23a4405f92c86bd3ac6b2fdb','Old','agent','cok_Cvq7ei','05bff1ebb103f4c7f505819067094feba42b182e1b5e7c39adf94a287547b3b4','2027-01-01 08:44:27.261562',NULL,NULL,'2027-01-01 08:44:27.287928',NULL,'cca067fdf2754142817eb5a30b63e2ca',NULL,'',1);
INSERT INTO "accounts_apikey" VALUES('f038b4ecf4f04c1bade472a965729a29','Laptop','agent','cok_vbYmIo','68c3269d2d16156dba4d74b8fd7a4ed15f44bc9bdcd8f1dff422f282dd65fbd2','2027-01-01 08:44:28.301468','2027-01-01 08:44:28.323862',NULL,NULL,2,'cca067fdf2754142817eb5a30b63e2ca','5b571ca475f94cd986377b62230d836a','',NULL);
CREATE TABLE "accounts_devicelogin" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "device_code_hash" varchar(64) NOT NULL UNIQUE, "user_code_hash" varchar(64) NOT NULL UNIQUE, "name" varchar(100) NOT NULL, "wanted_project" varchar(100) NOT NULL, "address" text NOT NULL, "denied" bool NOT NULL, "expires_at" datetime NOT NULL, "key_id" char(32) NULL UNIQUE REFERENCES "accounts_apikey" ("id") DEFERRABLE INITIALLY DEFERRED);
CREATE TABLE "accounts_invitation" ("id" char(32) NOT NULL PRIMARY KEY, "email" varchar(254) NOT NULL, "role" varchar(16) NOT NULL, "token_hash" varchar(64) NOT NULL UNIQUE, "created_at" datetime NOT NULL, "expires_at" datetime NOT NULL, "invited_by_id" bigint NOT NULL REFERENCES "accounts_user" ("id") DEFERRABLE INITIALLY DEFERRED, "organization_id" char(32) NOT NULL REFERENCES "accounts_organization" ("id") DEFERRABLE INITIALLY DEFERRED, "mailed" bool DEFAULT 0 NOT NULL);
INSERT INTO "accounts_invitation" VALUES('f0bc6fedc44340d0a226fc97ffd56d48','invited@example.com','member','9d858b3996b6e474c39df2a288f7d64026b890afea0650de19eb94a36a43b552','2027-01-01 08:44:28.326780','2027-01-08 08:44:28.326719',1,'cca067fdf2754142817eb5a30b63e2ca',0);
CREATE TABLE "accounts_membership" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "role" varchar(16) NOT NULL, "created_at" datetime NOT NULL, "user_id" bigint NOT NULL REFERENCES "accounts_user" ("id") DEFERRABLE INITIALLY DEFERRED, "organization_id" char(32) NOT NULL REFERENCES "accounts_organization" ("id") DEFERRABLE INITIALLY DEFERRED, "digest_due_at" datetime NULL, "digest_sent_at" datetime NULL, "wants_digest" bool DEFAULT 1 NOT NULL, CONSTRAINT "one_membership" UNIQUE ("organization_id", "user_id"));
INSERT INTO "accounts_membership" VALUES(1,'admin','2027-01-01 08:44:22.679206',1,'cca067fdf2754142817eb5a30b63e2ca',NULL,NULL,1);
INSERT INTO "accounts_membership" VALUES(2,'reviewer','2027-01-01 08:44:28.291862',2,'cca067fdf2754142817eb5a30b63e2ca',NULL,NULL,1);
CREATE TABLE "accounts_organization" ("id" char(32) NOT NULL PRIMARY KEY, "name" varchar(100) NOT NULL, "short_id" varchar(50) NOT NULL UNIQUE, "created_at" datetime NOT NULL);
INSERT INTO "accounts_organization" VALUES('cca067fdf2754142817eb5a30b63e2ca','Acme','acme','2027-01-01 08:44:22.678127');
CREATE TABLE "accounts_project" ("id" char(32) NOT NULL PRIMARY KEY, "name" varchar(100) NOT NULL, "short_id" varchar(50) NOT NULL, "url" text NOT NULL, "project_type" varchar(40) NOT NULL, "description" text NOT NULL, "created_at" datetime NOT NULL, "organization_id" char(32) NOT NULL REFERENCES "accounts_organization" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "one_short_id" UNIQUE ("organization_id", "short_id"));
INSERT INTO "accounts_project" VALUES('5b571ca475f94cd986377b62230d836a','Shop','shop','https://shop.example.com','web','Sells tea','2027-01-01 08:44:22.681422','cca067fdf2754142817eb5a30b63e2ca');
CREATE TABLE "accounts_user" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "password" varchar(128) NOT NULL, "last_login" datetime NULL, "email" varchar(254) NOT NULL UNIQUE, "name" varchar(100) NOT NULL, "is_active" bool NOT NULL, "created_at" datetime NOT NULL, "email_confirmed" bool DEFAULT 0 NOT NULL);
INSERT INTO "accounts_user" VALUES(1,'pbkdf2_sha256$1000000$Pqfm2PhAPRIPKoEjZegHAW$cwUy9ypw4DTYx7eHnY/Iy70whV9Bd6EBeOq330OhCdQ=',NULL,'admin@example.com','',1,'2027-01-01 08:44:21.911870',1);
INSERT INTO "accounts_user" VALUES(2,'pbkdf2_sha256$1000000$BLK7rz6GKXvkd3i7GlYM85$7e5wmQHiSuv6MGajypLyKWm6wJCNuUOHAcbAVaTkUTk=',NULL,'reviewer@example.com','',1,'2027-01-01 08:44:27.390481',0);
CREATE TABLE "allauth_idp_oidc_client" ("id" varchar(100) NOT NULL PRIMARY KEY, "name" varchar(100) NOT NULL, "secret" varchar(200) NOT NULL, "scopes" text NOT NULL, "type" varchar(20) NOT NULL, "grant_types" text NOT NULL, "redirect_uris" text NOT NULL, "cors_origins" text NOT NULL, "response_types" text NOT NULL, "skip_consent" bool NOT NULL, "created_at" datetime NOT NULL, "data" text NULL CHECK ((JSON_VALID("data") OR "data" IS NULL)), "owner_id" bigint NULL REFERENCES "accounts_user" ("id") DEFERRABLE INITIALLY DEFERRED, "default_scopes" text NOT NULL, "allow_uri_wildcards" bool NOT NULL);
CREATE TABLE "allauth_idp_oidc_token" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "type" varchar(2) NOT NULL, "hash" varchar(255) NOT NULL, "data" text NULL CHECK ((JSON_VALID("data") OR "data" IS NULL)), "created_at" datetime NOT NULL, "expires_at" datetime NULL, "scopes" text NOT NULL, "client_id" varchar(100) NULL REFERENCES "allauth_idp_oidc_client" ("id") DEFERRABLE INITIALLY DEFERRED, "user_id" bigint NULL REFERENCES "accounts_user" ("id") DEFERRABLE INITIALLY DEFERRED);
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
INSERT INTO "auth_permission" VALUES(25,7,'add_devicelogin','Can add device login');
INSERT INTO "auth_permission" VALUES(26,7,'change_devicelogin','Can change device login');
INSERT INTO "auth_permission" VALUES(27,7,'delete_devicelogin','Can delete device login');
INSERT INTO "auth_permission" VALUES(28,7,'view_devicelogin','Can view device login');
INSERT INTO "auth_permission" VALUES(29,8,'add_scope','Can add scope');
INSERT INTO "auth_permission" VALUES(30,8,'change_scope','Can change scope');
INSERT INTO "auth_permission" VALUES(31,8,'delete_scope','Can delete scope');
INSERT INTO "auth_permission" VALUES(32,8,'view_scope','Can view scope');
INSERT INTO "auth_permission" VALUES(33,9,'add_memory','Can add memory');
INSERT INTO "auth_permission" VALUES(34,9,'change_memory','Can change memory');
INSERT INTO "auth_permission" VALUES(35,9,'delete_memory','Can delete memory');
INSERT INTO "auth_permission" VALUES(36,9,'view_memory','Can view memory');
INSERT INTO "auth_permission" VALUES(37,10,'add_knowledgefile','Can add knowledge file');
INSERT INTO "auth_permission" VALUES(38,10,'change_knowledgefile','Can change knowledge file');
INSERT INTO "auth_permission" VALUES(39,10,'delete_knowledgefile','Can delete knowledge file');
INSERT INTO "auth_permission" VALUES(40,10,'view_knowledgefile','Can view knowledge file');
INSERT INTO "auth_permission" VALUES(41,11,'add_event','Can add event');
INSERT INTO "auth_permission" VALUES(42,11,'change_event','Can change event');
INSERT INTO "auth_permission" VALUES(43,11,'delete_event','Can delete event');
INSERT INTO "auth_permission" VALUES(44,11,'view_event','Can view event');
INSERT INTO "auth_permission" VALUES(45,12,'add_allowedsecret','Can add allowed secret');
INSERT INTO "auth_permission" VALUES(46,12,'change_allowedsecret','Can change allowed secret');
INSERT INTO "auth_permission" VALUES(47,12,'delete_allowedsecret','Can delete allowed secret');
INSERT INTO "auth_permission" VALUES(48,12,'view_allowedsecret','Can view allowed secret');
INSERT INTO "auth_permission" VALUES(49,13,'add_filerevision','Can add file revision');
INSERT INTO "auth_permission" VALUES(50,13,'change_filerevision','Can change file revision');
INSERT INTO "auth_permission" VALUES(51,13,'delete_filerevision','Can delete file revision');
INSERT INTO "auth_permission" VALUES(52,13,'view_filerevision','Can view file revision');
INSERT INTO "auth_permission" VALUES(53,14,'add_revision','Can add revision');
INSERT INTO "auth_permission" VALUES(54,14,'change_revision','Can change revision');
INSERT INTO "auth_permission" VALUES(55,14,'delete_revision','Can delete revision');
INSERT INTO "auth_permission" VALUES(56,14,'view_revision','Can view revision');
INSERT INTO "auth_permission" VALUES(57,15,'add_lastsent','Can add last sent');
INSERT INTO "auth_permission" VALUES(58,15,'change_lastsent','Can change last sent');
INSERT INTO "auth_permission" VALUES(59,15,'delete_lastsent','Can delete last sent');
INSERT INTO "auth_permission" VALUES(60,15,'view_lastsent','Can view last sent');
INSERT INTO "auth_permission" VALUES(61,16,'add_receipt','Can add receipt');
INSERT INTO "auth_permission" VALUES(62,16,'change_receipt','Can change receipt');
INSERT INTO "auth_permission" VALUES(63,16,'delete_receipt','Can delete receipt');
INSERT INTO "auth_permission" VALUES(64,16,'view_receipt','Can view receipt');
INSERT INTO "auth_permission" VALUES(65,17,'add_codemap','Can add code map');
INSERT INTO "auth_permission" VALUES(66,17,'change_codemap','Can change code map');
INSERT INTO "auth_permission" VALUES(67,17,'delete_codemap','Can delete code map');
INSERT INTO "auth_permission" VALUES(68,17,'view_codemap','Can view code map');
INSERT INTO "auth_permission" VALUES(69,18,'add_finding','Can add finding');
INSERT INTO "auth_permission" VALUES(70,18,'change_finding','Can change finding');
INSERT INTO "auth_permission" VALUES(71,18,'delete_finding','Can delete finding');
INSERT INTO "auth_permission" VALUES(72,18,'view_finding','Can view finding');
INSERT INTO "auth_permission" VALUES(73,19,'add_decision','Can add decision');
INSERT INTO "auth_permission" VALUES(74,19,'change_decision','Can change decision');
INSERT INTO "auth_permission" VALUES(75,19,'delete_decision','Can delete decision');
INSERT INTO "auth_permission" VALUES(76,19,'view_decision','Can view decision');
INSERT INTO "auth_permission" VALUES(77,20,'add_flag','Can add flag');
INSERT INTO "auth_permission" VALUES(78,20,'change_flag','Can change flag');
INSERT INTO "auth_permission" VALUES(79,20,'delete_flag','Can delete flag');
INSERT INTO "auth_permission" VALUES(80,20,'view_flag','Can view flag');
INSERT INTO "auth_permission" VALUES(81,21,'add_pair','Can add pair');
INSERT INTO "auth_permission" VALUES(82,21,'change_pair','Can change pair');
INSERT INTO "auth_permission" VALUES(83,21,'delete_pair','Can delete pair');
INSERT INTO "auth_permission" VALUES(84,21,'view_pair','Can view pair');
INSERT INTO "auth_permission" VALUES(85,22,'add_storedvector','Can add stored vector');
INSERT INTO "auth_permission" VALUES(86,22,'change_storedvector','Can change stored vector');
INSERT INTO "auth_permission" VALUES(87,22,'delete_storedvector','Can delete stored vector');
INSERT INTO "auth_permission" VALUES(88,22,'view_storedvector','Can view stored vector');
INSERT INTO "auth_permission" VALUES(89,23,'add_confirmation','Can add confirmation');
INSERT INTO "auth_permission" VALUES(90,23,'change_confirmation','Can change confirmation');
INSERT INTO "auth_permission" VALUES(91,23,'delete_confirmation','Can delete confirmation');
INSERT INTO "auth_permission" VALUES(92,23,'view_confirmation','Can view confirmation');
INSERT INTO "auth_permission" VALUES(93,24,'add_lostname','Can add lost name');
INSERT INTO "auth_permission" VALUES(94,24,'change_lostname','Can change lost name');
INSERT INTO "auth_permission" VALUES(95,24,'delete_lostname','Can delete lost name');
INSERT INTO "auth_permission" VALUES(96,24,'view_lostname','Can view lost name');
INSERT INTO "auth_permission" VALUES(97,25,'add_sharedreferences','Can add shared references');
INSERT INTO "auth_permission" VALUES(98,25,'change_sharedreferences','Can change shared references');
INSERT INTO "auth_permission" VALUES(99,25,'delete_sharedreferences','Can delete shared references');
INSERT INTO "auth_permission" VALUES(100,25,'view_sharedreferences','Can view shared references');
INSERT INTO "auth_permission" VALUES(101,26,'add_deleted','Can add deleted');
INSERT INTO "auth_permission" VALUES(102,26,'change_deleted','Can change deleted');
INSERT INTO "auth_permission" VALUES(103,26,'delete_deleted','Can delete deleted');
INSERT INTO "auth_permission" VALUES(104,26,'view_deleted','Can view deleted');
INSERT INTO "auth_permission" VALUES(105,27,'add_logentry','Can add log entry');
INSERT INTO "auth_permission" VALUES(106,27,'change_logentry','Can change log entry');
INSERT INTO "auth_permission" VALUES(107,27,'delete_logentry','Can delete log entry');
INSERT INTO "auth_permission" VALUES(108,27,'view_logentry','Can view log entry');
INSERT INTO "auth_permission" VALUES(109,28,'add_permission','Can add permission');
INSERT INTO "auth_permission" VALUES(110,28,'change_permission','Can change permission');
INSERT INTO "auth_permission" VALUES(111,28,'delete_permission','Can delete permission');
INSERT INTO "auth_permission" VALUES(112,28,'view_permission','Can view permission');
INSERT INTO "auth_permission" VALUES(113,29,'add_group','Can add group');
INSERT INTO "auth_permission" VALUES(114,29,'change_group','Can change group');
INSERT INTO "auth_permission" VALUES(115,29,'delete_group','Can delete group');
INSERT INTO "auth_permission" VALUES(116,29,'view_group','Can view group');
INSERT INTO "auth_permission" VALUES(117,30,'add_contenttype','Can add content type');
INSERT INTO "auth_permission" VALUES(118,30,'change_contenttype','Can change content type');
INSERT INTO "auth_permission" VALUES(119,30,'delete_contenttype','Can delete content type');
INSERT INTO "auth_permission" VALUES(120,30,'view_contenttype','Can view content type');
INSERT INTO "auth_permission" VALUES(121,31,'add_session','Can add session');
INSERT INTO "auth_permission" VALUES(122,31,'change_session','Can change session');
INSERT INTO "auth_permission" VALUES(123,31,'delete_session','Can delete session');
INSERT INTO "auth_permission" VALUES(124,31,'view_session','Can view session');
INSERT INTO "auth_permission" VALUES(125,32,'add_emailaddress','Can add email address');
INSERT INTO "auth_permission" VALUES(126,32,'change_emailaddress','Can change email address');
INSERT INTO "auth_permission" VALUES(127,32,'delete_emailaddress','Can delete email address');
INSERT INTO "auth_permission" VALUES(128,32,'view_emailaddress','Can view email address');
INSERT INTO "auth_permission" VALUES(129,33,'add_emailconfirmation','Can add email confirmation');
INSERT INTO "auth_permission" VALUES(130,33,'change_emailconfirmation','Can change email confirmation');
INSERT INTO "auth_permission" VALUES(131,33,'delete_emailconfirmation','Can delete email confirmation');
INSERT INTO "auth_permission" VALUES(132,33,'view_emailconfirmation','Can view email confirmation');
INSERT INTO "auth_permission" VALUES(133,34,'add_client','Can add client');
INSERT INTO "auth_permission" VALUES(134,34,'change_client','Can change client');
INSERT INTO "auth_permission" VALUES(135,34,'delete_client','Can delete client');
INSERT INTO "auth_permission" VALUES(136,34,'view_client','Can view client');
INSERT INTO "auth_permission" VALUES(137,35,'add_token','Can add token');
INSERT INTO "auth_permission" VALUES(138,35,'change_token','Can change token');
INSERT INTO "auth_permission" VALUES(139,35,'delete_token','Can delete token');
INSERT INTO "auth_permission" VALUES(140,35,'view_token','Can view token');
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
INSERT INTO "django_content_type" VALUES(7,'accounts','devicelogin');
INSERT INTO "django_content_type" VALUES(8,'memory','scope');
INSERT INTO "django_content_type" VALUES(9,'memory','memory');
INSERT INTO "django_content_type" VALUES(10,'memory','knowledgefile');
INSERT INTO "django_content_type" VALUES(11,'memory','event');
INSERT INTO "django_content_type" VALUES(12,'memory','allowedsecret');
INSERT INTO "django_content_type" VALUES(13,'memory','filerevision');
INSERT INTO "django_content_type" VALUES(14,'memory','revision');
INSERT INTO "django_content_type" VALUES(15,'memory','lastsent');
INSERT INTO "django_content_type" VALUES(16,'memory','receipt');
INSERT INTO "django_content_type" VALUES(17,'memory','codemap');
INSERT INTO "django_content_type" VALUES(18,'memory','finding');
INSERT INTO "django_content_type" VALUES(19,'memory','decision');
INSERT INTO "django_content_type" VALUES(20,'memory','flag');
INSERT INTO "django_content_type" VALUES(21,'memory','pair');
INSERT INTO "django_content_type" VALUES(22,'memory','storedvector');
INSERT INTO "django_content_type" VALUES(23,'memory','confirmation');
INSERT INTO "django_content_type" VALUES(24,'memory','lostname');
INSERT INTO "django_content_type" VALUES(25,'memory','sharedreferences');
INSERT INTO "django_content_type" VALUES(26,'memory','deleted');
INSERT INTO "django_content_type" VALUES(27,'admin','logentry');
INSERT INTO "django_content_type" VALUES(28,'auth','permission');
INSERT INTO "django_content_type" VALUES(29,'auth','group');
INSERT INTO "django_content_type" VALUES(30,'contenttypes','contenttype');
INSERT INTO "django_content_type" VALUES(31,'sessions','session');
INSERT INTO "django_content_type" VALUES(32,'account','emailaddress');
INSERT INTO "django_content_type" VALUES(33,'account','emailconfirmation');
INSERT INTO "django_content_type" VALUES(34,'allauth_idp_oidc','client');
INSERT INTO "django_content_type" VALUES(35,'allauth_idp_oidc','token');
CREATE TABLE "django_migrations" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "app" varchar(255) NOT NULL, "name" varchar(255) NOT NULL, "applied" datetime NOT NULL);
INSERT INTO "django_migrations" VALUES(1,'accounts','0001_initial','2027-01-01 08:44:14.737318');
INSERT INTO "django_migrations" VALUES(2,'account','0001_initial','2027-01-01 08:44:14.797021');
INSERT INTO "django_migrations" VALUES(3,'account','0002_email_max_length','2027-01-01 08:44:14.821188');
INSERT INTO "django_migrations" VALUES(4,'account','0003_alter_emailaddress_create_unique_verified_email','2027-01-01 08:44:14.870268');
INSERT INTO "django_migrations" VALUES(5,'account','0004_alter_emailaddress_drop_unique_email','2027-01-01 08:44:14.898283');
INSERT INTO "django_migrations" VALUES(6,'account','0005_emailaddress_idx_upper_email','2027-01-01 08:44:14.922627');
INSERT INTO "django_migrations" VALUES(7,'account','0006_emailaddress_lower','2027-01-01 08:44:14.951861');
INSERT INTO "django_migrations" VALUES(8,'account','0007_emailaddress_idx_email','2027-01-01 08:44:14.994306');
INSERT INTO "django_migrations" VALUES(9,'account','0008_emailaddress_unique_primary_email_fixup','2027-01-01 08:44:15.020708');
INSERT INTO "django_migrations" VALUES(10,'account','0009_emailaddress_unique_primary_email','2027-01-01 08:44:15.050043');
INSERT INTO "django_migrations" VALUES(11,'accounts','0002_cache_table','2027-01-01 08:44:15.075075');
INSERT INTO "django_migrations" VALUES(12,'accounts','0003_confirmed_addresses','2027-01-01 08:44:15.134299');
INSERT INTO "django_migrations" VALUES(13,'accounts','0004_browser_logins','2027-01-01 08:44:15.190478');
INSERT INTO "django_migrations" VALUES(14,'accounts','0005_digests','2027-01-01 08:44:15.264624');
INSERT INTO "django_migrations" VALUES(15,'accounts','0006_service_key_maker','2027-01-01 08:44:15.315768');
INSERT INTO "django_migrations" VALUES(16,'contenttypes','0001_initial','2027-01-01 08:44:15.330837');
INSERT INTO "django_migrations" VALUES(17,'admin','0001_initial','2027-01-01 08:44:15.381555');
INSERT INTO "django_migrations" VALUES(18,'admin','0002_logentry_remove_auto_add','2027-01-01 08:44:15.422141');
INSERT INTO "django_migrations" VALUES(19,'admin','0003_logentry_add_action_flag_choices','2027-01-01 08:44:15.454353');
INSERT INTO "django_migrations" VALUES(20,'allauth_idp_oidc','0001_initial','2027-01-01 08:44:15.567788');
INSERT INTO "django_migrations" VALUES(21,'allauth_idp_oidc','0002_client_default_scopes','2027-01-01 08:44:15.596232');
INSERT INTO "django_migrations" VALUES(22,'allauth_idp_oidc','0003_client_allow_uri_wildcards','2027-01-01 08:44:15.630938');
INSERT INTO "django_migrations" VALUES(23,'contenttypes','0002_remove_content_type_name','2027-01-01 08:44:15.709693');
INSERT INTO "django_migrations" VALUES(24,'auth','0001_initial','2027-01-01 08:44:15.859887');
INSERT INTO "django_migrations" VALUES(25,'auth','0002_alter_permission_name_max_length','2027-01-01 08:44:15.917894');
INSERT INTO "django_migrations" VALUES(26,'auth','0003_alter_user_email_max_length','2027-01-01 08:44:15.935240');
INSERT INTO "django_migrations" VALUES(27,'auth','0004_alter_user_username_opts','2027-01-01 08:44:15.975177');
INSERT INTO "django_migrations" VALUES(28,'auth','0005_alter_user_last_login_null','2027-01-01 08:44:16.003553');
INSERT INTO "django_migrations" VALUES(29,'auth','0006_require_contenttypes_0002','2027-01-01 08:44:16.186185');
INSERT INTO "django_migrations" VALUES(30,'auth','0007_alter_validators_add_error_messages','2027-01-01 08:44:16.203245');
INSERT INTO "django_migrations" VALUES(31,'auth','0008_alter_user_username_max_length','2027-01-01 08:44:16.222853');
INSERT INTO "django_migrations" VALUES(32,'auth','0009_alter_user_last_name_max_length','2027-01-01 08:44:16.239195');
INSERT INTO "django_migrations" VALUES(33,'auth','0010_alter_group_name_max_length','2027-01-01 08:44:16.284919');
INSERT INTO "django_migrations" VALUES(34,'auth','0011_update_proxy_permissions','2027-01-01 08:44:16.329059');
INSERT INTO "django_migrations" VALUES(35,'auth','0012_alter_user_first_name_max_length','2027-01-01 08:44:16.356814');
INSERT INTO "django_migrations" VALUES(36,'memory','0001_initial','2027-01-01 08:44:16.885915');
INSERT INTO "django_migrations" VALUES(37,'memory','0002_receipts','2027-01-01 08:44:17.035087');
INSERT INTO "django_migrations" VALUES(38,'memory','0003_knowledge','2027-01-01 08:44:17.299994');
INSERT INTO "django_migrations" VALUES(39,'memory','0004_review','2027-01-01 08:44:17.728637');
INSERT INTO "django_migrations" VALUES(40,'memory','0005_vectors','2027-01-01 08:44:17.899727');
INSERT INTO "django_migrations" VALUES(41,'memory','0006_listing_indexes','2027-01-01 08:44:17.986827');
INSERT INTO "django_migrations" VALUES(42,'memory','0007_flags_follow','2027-01-01 08:44:18.651446');
INSERT INTO "django_migrations" VALUES(43,'memory','0008_paths_and_recall','2027-01-01 08:44:19.119265');
INSERT INTO "django_migrations" VALUES(44,'memory','0009_runs','2027-01-01 08:44:19.510546');
INSERT INTO "django_migrations" VALUES(45,'memory','0010_expiry','2027-01-01 08:44:19.650734');
INSERT INTO "django_migrations" VALUES(46,'memory','0011_confirmations','2027-01-01 08:44:19.883719');
INSERT INTO "django_migrations" VALUES(47,'memory','0012_lost_names','2027-01-01 08:44:19.999769');
INSERT INTO "django_migrations" VALUES(48,'memory','0013_shared_references','2027-01-01 08:44:21.091550');
INSERT INTO "django_migrations" VALUES(49,'memory','0014_every_scope','2027-01-01 08:44:21.178543');
INSERT INTO "django_migrations" VALUES(50,'memory','0015_deleted','2027-01-01 08:44:21.272977');
INSERT INTO "django_migrations" VALUES(51,'memory','0016_languages','2027-01-01 08:44:21.423101');
INSERT INTO "django_migrations" VALUES(52,'memory','0017_upload_names','2027-01-01 08:44:21.500986');
INSERT INTO "django_migrations" VALUES(53,'sessions','0001_initial','2027-01-01 08:44:21.520221');
CREATE TABLE "django_session" ("session_key" varchar(40) NOT NULL PRIMARY KEY, "session_data" text NOT NULL, "expire_date" datetime NOT NULL);
CREATE TABLE "memory_allowedsecret" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "fingerprint" varchar(64) NOT NULL, "created_at" datetime NOT NULL, "allowed_by_id" bigint NULL REFERENCES "accounts_user" ("id") DEFERRABLE INITIALLY DEFERRED, "organization_id" char(32) NOT NULL REFERENCES "accounts_organization" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "one_allowed_secret" UNIQUE ("organization_id", "fingerprint"));
INSERT INTO "memory_allowedsecret" VALUES(1,'0c8a5e438a3d6d36f9a5fdea2e6b134c272c18faa546379b8bba7933bb291f5a','2027-01-01 08:44:28.554747',1,'cca067fdf2754142817eb5a30b63e2ca');
CREATE TABLE "memory_codemap" ("version" integer unsigned NOT NULL CHECK ("version" >= 0), "editor" text NOT NULL, "door" varchar(16) NOT NULL, "updated_at" datetime NOT NULL, "id" char(32) NOT NULL PRIMARY KEY, "repo" varchar(100) NOT NULL, "data" text NOT NULL CHECK ((JSON_VALID("data") OR "data" IS NULL)), "vanished" text NOT NULL CHECK ((JSON_VALID("vanished") OR "vanished" IS NULL)), "scope_id" char(32) NOT NULL REFERENCES "memory_scope" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "one_map_a_repo" UNIQUE ("scope_id", "repo"));
INSERT INTO "memory_codemap" VALUES(2,'admin@example.com','web','2027-01-01 08:44:28.934779','82163c8f07a14137912bb03cbae31e34','web','{"routes": [{"methods": ["GET"], "path": "/shop/cart", "auth": "x", "file": "a.py", "line": 1}], "models": [], "components": [], "warnings": []}','[{"kind": "route", "name": "/cart", "file": "a.py", "version": 2, "resembles": "/shop/cart"}]','cc833050b98a4a618f3602c075b3b092');
CREATE TABLE "memory_confirmation" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "run" varchar(64) NOT NULL, "key_id" char(32) NULL REFERENCES "accounts_apikey" ("id") DEFERRABLE INITIALLY DEFERRED, "note_id" char(32) NOT NULL REFERENCES "memory_memory" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "one_confirmation" UNIQUE ("note_id", "key_id", "run"));
INSERT INTO "memory_confirmation" VALUES(1,'31b0039613044cf2c8c4432097c037c5f2632372dc58debf98c98a2ffab68bc1','f038b4ecf4f04c1bade472a965729a29','1340efa1cfda4268bbb12dc45e890923');
CREATE TABLE "memory_decision" ("id" char(32) NOT NULL PRIMARY KEY, "reason" varchar(16) NOT NULL, "item" varchar(32) NOT NULL, "created_at" datetime NOT NULL, "memory_id" char(32) NULL REFERENCES "memory_memory" ("id") DEFERRABLE INITIALLY DEFERRED, "scope_id" char(32) NOT NULL REFERENCES "memory_scope" ("id") DEFERRABLE INITIALLY DEFERRED);
INSERT INTO "memory_decision" VALUES('747c77105f5e401eb262f8dae7fc16f2','stale','','2027-01-01 08:44:29.083959','89a18b66246045d69e97b25198ce1648','cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_decision" VALUES('be3cbe175f7347cc961cd1eab6628d46','duplicate','4b4134dfda96c7aac0159755279abd37','2027-01-01 08:44:29.130186','73462f5d9d9046f2a6852581b5f80188','cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_decision" VALUES('39a19fef9465437987333ef9d5b66a5c','flagged','2e2dc664481016582f3429bb5a58e06c','2027-01-01 08:44:29.700351','01316375f6614fa8b1f82e9f7af121a2','cc833050b98a4a618f3602c075b3b092');
CREATE TABLE "memory_deleted" ("id" char(32) NOT NULL PRIMARY KEY, "batch" char(32) NOT NULL, "subject" varchar(16) NOT NULL, "values" text NOT NULL CHECK ((JSON_VALID("values") OR "values" IS NULL)), "deleted_at" datetime NOT NULL, "scope_id" char(32) NOT NULL REFERENCES "memory_scope" ("id") DEFERRABLE INITIALLY DEFERRED);
INSERT INTO "memory_deleted" VALUES('b3aea49d6f064e109c27f4a401cf24be','7f38bc930c4e48e8bbc07b7170bb2499','finding','{"id": "b3aea49d-6f06-4e10-9c27-f4a401cf24be", "scope_id": "cc833050-b98a-4a61-8f36-02c075b3b092", "title": "No bug", "detail": "Reported by mistake", "rule": "", "status": "open", "author": "Night run (key)", "key_id": "2dd1bbf7-6d52-49ec-9d78-28dc1bc78e44", "run": "", "decided_by": "", "created_at": "2027-01-01T08:44:29.784102+00:00", "updated_at": "2027-01-01T08:44:29.784102+00:00"}','2027-01-01 08:44:29.804630','cc833050b98a4a618f3602c075b3b092');
CREATE TABLE "memory_event" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "scope_version" bigint unsigned NOT NULL CHECK ("scope_version" >= 0), "batch" char(32) NOT NULL, "action" varchar(16) NOT NULL, "need" varchar(16) NOT NULL, "actor" text NOT NULL, "door" varchar(16) NOT NULL, "created_at" datetime NOT NULL, "subject" varchar(16) NOT NULL, "subject_id" char(32) NOT NULL, "before" text NULL CHECK ((JSON_VALID("before") OR "before" IS NULL)), "after" text NULL CHECK ((JSON_VALID("after") OR "after" IS NULL)), "key_id" char(32) NULL REFERENCES "accounts_apikey" ("id") DEFERRABLE INITIALLY DEFERRED, "user_id" bigint NULL REFERENCES "accounts_user" ("id") DEFERRABLE INITIALLY DEFERRED, "scope_id" char(32) NOT NULL REFERENCES "memory_scope" ("id") DEFERRABLE INITIALLY DEFERRED);
INSERT INTO "memory_event" VALUES(1,0,'05c7baae629840b6bc61addbabd331ea','create','ADMINISTER','admin@example.com','server','2027-01-01 08:44:22.692656','project','5b571ca475f94cd986377b62230d836a',NULL,'{"called": "Shop", "detail": ""}',NULL,1,'8d4e4f8ca41b4df599d1c831316efdf2');
INSERT INTO "memory_event" VALUES(2,0,'e3d9e3492f9a4e17b15036e8e665f422','create','ADMINISTER','admin@example.com','server','2027-01-01 08:44:22.700535','apikey','47e9a79f5874461a87a3f50cd4530d0e',NULL,'{"called": "Bootstrap", "detail": "write access to the whole organization"}',NULL,1,'8d4e4f8ca41b4df599d1c831316efdf2');
INSERT INTO "memory_event" VALUES(3,0,'5bc2fc7ed5674da6ac17e17e78336c38','create','ADMINISTER','admin@example.com','web','2027-01-01 08:44:27.221615','apikey','2dd1bbf76d5249ec9d7828dc1bc78e44',NULL,'{"called": "Night run", "detail": "agent access to Shop"}',NULL,1,'8d4e4f8ca41b4df599d1c831316efdf2');
INSERT INTO "memory_event" VALUES(4,0,'283526bbd8d447ca912c46bccdf8cc41','create','ADMINISTER','admin@example.com','web','2027-01-01 08:44:27.262433','apikey','71121e3b23a4405f92c86bd3ac6b2fdb',NULL,'{"called": "Old", "detail": "agent access to the whole organization"}',NULL,1,'8d4e4f8ca41b4df599d1c831316efdf2');
INSERT INTO "memory_event" VALUES(5,0,'e0fffefd88824d8ba1845b4bba5ea983','delete','ADMINISTER','admin@example.com','web','2027-01-01 08:44:27.289051','apikey','71121e3b23a4405f92c86bd3ac6b2fdb',NULL,'{"called": "Old", "detail": ""}',NULL,1,'8d4e4f8ca41b4df599d1c831316efdf2');
INSERT INTO "memory_event" VALUES(6,0,'5bd77220f92a4f6f9776ee78c1bbb7f9','create','ADMINISTER','admin@example.com','web','2027-01-01 08:44:27.378345','invitation','8820ddcad697455b8e364dc81344478f',NULL,'{"called": "reviewer@example.com", "detail": "as reviewer"}',NULL,1,'8d4e4f8ca41b4df599d1c831316efdf2');
INSERT INTO "memory_event" VALUES(7,0,'d9715423f50741f2ad5271a10e94cfe0','create','ADMINISTER','reviewer@example.com','web','2027-01-01 08:44:28.293103','membership','00000000000000000000000000000002',NULL,'{"called": "reviewer@example.com", "detail": "as reviewer"}',NULL,2,'8d4e4f8ca41b4df599d1c831316efdf2');
INSERT INTO "memory_event" VALUES(8,0,'10b865b75dff4067bdeca070bccbfa64','create','ADMINISTER','reviewer@example.com','web','2027-01-01 08:44:28.302235','apikey','f038b4ecf4f04c1bade472a965729a29',NULL,'{"called": "Laptop", "detail": "agent access to Shop"}',NULL,2,'8d4e4f8ca41b4df599d1c831316efdf2');
INSERT INTO "memory_event" VALUES(9,0,'be07ba5f59664f70b1e38c325cb1e50f','create','ADMINISTER','admin@example.com','web','2027-01-01 08:44:28.331849','invitation','f0bc6fedc44340d0a226fc97ffd56d48',NULL,'{"called": "invited@example.com", "detail": "as member"}',NULL,1,'8d4e4f8ca41b4df599d1c831316efdf2');
INSERT INTO "memory_event" VALUES(10,1,'4b93b03594ee4e61a15a810ffbb61135','create','WRITE','admin@example.com','web','2027-01-01 08:44:28.340281','memory','37efe43c74694caa8a55d2c6a81096c2',NULL,'{"scope": "8d4e4f8c-a41b-4df5-99d1-c831316efdf2", "status": "active", "archive_reason": "", "version": 1, "active_since": "2027-01-01T08:44:28.340281+00:00"}',NULL,1,'8d4e4f8ca41b4df599d1c831316efdf2');
INSERT INTO "memory_event" VALUES(11,2,'e4fba58ac8ab48c396bbe9ecaec3a823','edit','WRITE','admin@example.com','web','2027-01-01 08:44:28.382415','knowledgefile','f1fa8856f7c34ac38e9b233823bad0e9',NULL,'{"version": 1, "trashed": false, "rules_source": false}',NULL,1,'8d4e4f8ca41b4df599d1c831316efdf2');
INSERT INTO "memory_event" VALUES(12,1,'985f3e561d534dc094d331531667fb08','create','WRITE','admin@example.com','web','2027-01-01 08:44:28.405209','memory','89a18b66246045d69e97b25198ce1648',NULL,'{"scope": "cc833050-b98a-4a61-8f36-02c075b3b092", "status": "active", "archive_reason": "", "version": 1, "active_since": "2027-01-01T08:44:28.405209+00:00"}',NULL,1,'cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_event" VALUES(13,2,'e2d4637cc10242988eeaf326605d8295','edit','WRITE','admin@example.com','web','2027-01-01 08:44:28.436948','memory','89a18b66246045d69e97b25198ce1648','{"scope": "cc833050-b98a-4a61-8f36-02c075b3b092", "status": "active", "archive_reason": "", "version": 1, "active_since": "2027-01-01T08:44:28.405209+00:00"}','{"scope": "cc833050-b98a-4a61-8f36-02c075b3b092", "status": "active", "archive_reason": "", "version": 2, "active_since": "2027-01-01T08:44:28.405209+00:00"}',NULL,1,'cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_event" VALUES(14,3,'51ff8b39db8d44e397a464c3c84c5ea6','create','WRITE','admin@example.com','web','2027-01-01 08:44:28.488427','memory','e3ec99e8455e4a22923bb0906a72395c',NULL,'{"scope": "cc833050-b98a-4a61-8f36-02c075b3b092", "status": "active", "archive_reason": "", "version": 1, "active_since": "2027-01-01T08:44:28.488427+00:00"}',NULL,1,'cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_event" VALUES(15,4,'3ab577432fbd4aa7854cc4743b0825c7','archive','ARCHIVE','admin@example.com','web','2027-01-01 08:44:28.504514','memory','e3ec99e8455e4a22923bb0906a72395c','{"scope": "cc833050-b98a-4a61-8f36-02c075b3b092", "status": "active", "archive_reason": "", "version": 1, "active_since": "2027-01-01T08:44:28.488427+00:00"}','{"scope": "cc833050-b98a-4a61-8f36-02c075b3b092", "status": "archived", "archive_reason": "person", "version": 1, "active_since": "2027-01-01T08:44:28.488427+00:00"}',NULL,1,'cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_event" VALUES(16,5,'c6715f72bdd24f858e74d507061a3dc6','create','WRITE','admin@example.com','web','2027-01-01 08:44:28.520185','memory','6b066225dc514f9e9ad3ea233a6c0ce7',NULL,'{"scope": "cc833050-b98a-4a61-8f36-02c075b3b092", "status": "active", "archive_reason": "", "version": 1, "active_since": "2027-01-01T08:44:28.520185+00:00"}',NULL,1,'cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_event" VALUES(17,6,'71d44fd7042b4f24a4adb4ce0ef6a6c6','delete','WRITE','admin@example.com','web','2027-01-01 08:44:28.533191','memory','6b066225dc514f9e9ad3ea233a6c0ce7','{"scope": "cc833050-b98a-4a61-8f36-02c075b3b092", "status": "active", "archive_reason": "", "version": 1, "active_since": "2027-01-01T08:44:28.520185+00:00"}','{"scope": "cc833050-b98a-4a61-8f36-02c075b3b092", "status": "trashed", "archive_reason": "", "version": 1, "active_since": "2027-01-01T08:44:28.520185+00:00"}',NULL,1,'cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_event" VALUES(18,7,'91dfcb66d643435cabfcd3ce1a1d16d9','create','WRITE','admin@example.com','web','2027-01-01 08:44:28.553856','memory','408312bb8f5b4d98823a5b75783191b8',NULL,'{"scope": "cc833050-b98a-4a61-8f36-02c075b3b092", "status": "active", "archive_reason": "", "version": 1, "active_since": "2027-01-01T08:44:28.553856+00:00"}',NULL,1,'cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_event" VALUES(19,8,'9949631c36d24ffbbdd152ea55cb6794','erase','ADMINISTER','admin@example.com','web','2027-01-01 08:44:28.564837','memory','408312bb8f5b4d98823a5b75783191b8','{"scope": "cc833050-b98a-4a61-8f36-02c075b3b092", "status": "active", "archive_reason": "", "version": 1, "active_since": "2027-01-01T08:44:28.553856+00:00"}',NULL,NULL,1,'cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_event" VALUES(20,9,'fb3a46b2b8114533b22ab71feeea29df','edit','WRITE','admin@example.com','web','2027-01-01 08:44:28.647982','knowledgefile','1238812accf743acadc3ccb7b312d814',NULL,'{"version": 1, "trashed": false, "rules_source": false}',NULL,1,'cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_event" VALUES(21,10,'c1394b3a25ee4b97b4b71f670c622024','edit','WRITE','admin@example.com','web','2027-01-01 08:44:28.669910','knowledgefile','1238812accf743acadc3ccb7b312d814','{"version": 1, "trashed": false, "rules_source": false}','{"version": 2, "trashed": false, "rules_source": false}',NULL,1,'cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_event" VALUES(22,11,'6d84af474afb4de3b686159459efb170','edit','REPORT','admin@example.com','web','2027-01-01 08:44:28.689447','knowledgefile','7796fcb5d3e44e47b9e0c081d2d00121',NULL,'{"version": 1, "trashed": false, "rules_source": false}',NULL,1,'cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_event" VALUES(23,12,'e10a92243b694022b8acc055809ec02d','edit','REPORT','admin@example.com','web','2027-01-01 08:44:28.707883','knowledgefile','1a26aaf333aa4cd38bc1fd39346b16ff',NULL,'{"version": 1, "trashed": false, "rules_source": false}',NULL,1,'cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_event" VALUES(24,13,'87c3b4e289594fa9a364d9cb58ef320e','delete','WRITE','admin@example.com','web','2027-01-01 08:44:28.727912','knowledgefile','1a26aaf333aa4cd38bc1fd39346b16ff','{"version": 1, "trashed": false, "rules_source": false}','{"version": 1, "trashed": true, "rules_source": false}',NULL,1,'cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_event" VALUES(25,14,'ca4f1c130a3d42699b6c4dc3e7109f73','report','REPORT','Night run (key)','rest','2027-01-01 08:44:28.740880','finding','80d87e6ac6b944fd90eca57d1d101d07',NULL,'{"status": "question"}','2dd1bbf76d5249ec9d7828dc1bc78e44',NULL,'cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_event" VALUES(26,15,'8b8cb1b7cb6c4c86a36e6c951bda2557','create','WRITE','admin@example.com','web','2027-01-01 08:44:28.775747','memory','47ac37b9b8e04580992d2b138d468629',NULL,'{"scope": "cc833050-b98a-4a61-8f36-02c075b3b092", "status": "active", "archive_reason": "", "version": 1, "active_since": "2027-01-01T08:44:28.775747+00:00"}',NULL,1,'cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_event" VALUES(27,16,'fab6cb52f8184cd6ab2650e5079da043','flag','REPORT','Night run (key)','rest','2027-01-01 08:44:28.789257','flag','1ffdabc2b1014c3b870997b6fcdd2d37',NULL,'{"memory": "47ac37b9-b8e0-4580-992d-2b138d468629"}','2dd1bbf76d5249ec9d7828dc1bc78e44',NULL,'cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_event" VALUES(28,17,'cabf2e0925f3444d9a2716fece97e9d7','create','WRITE','admin@example.com','web','2027-01-01 08:44:28.808008','memory','487c043740f74b2fb9369b6a1b086471',NULL,'{"scope": "cc833050-b98a-4a61-8f36-02c075b3b092", "status": "active", "archive_reason": "", "version": 1, "active_since": "2027-01-01T08:44:28.808008+00:00"}',NULL,1,'cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_event" VALUES(29,18,'3188b0e68b1d4c04a4985e76e31c60f0','create','WRITE','admin@example.com','web','2027-01-01 08:44:28.822266','memory','3bf2bd166d044e7598edf41545ca7bfc',NULL,'{"scope": "cc833050-b98a-4a61-8f36-02c075b3b092", "status": "active", "archive_reason": "", "version": 1, "active_since": "2027-01-01T08:44:28.822266+00:00"}',NULL,1,'cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_event" VALUES(30,19,'9305123fdd544967b0457fb43136768a','create','WRITE','admin@example.com','web','2027-01-01 08:44:28.854545','memory','66e48c10bedb4fd4baee4dc07aff331d',NULL,'{"scope": "cc833050-b98a-4a61-8f36-02c075b3b092", "status": "active", "archive_reason": "", "version": 1, "active_since": "2027-01-01T08:44:28.854545+00:00"}',NULL,1,'cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_event" VALUES(31,20,'60eebf1dbd774d14bbcd48417a6298b3','map','WRITE','admin@example.com','web','2027-01-01 08:44:28.879990','codemap','82163c8f07a14137912bb03cbae31e34',NULL,'{"version": 1}',NULL,1,'cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_event" VALUES(32,20,'60eebf1dbd774d14bbcd48417a6298b3','map','WRITE','admin@example.com','web','2027-01-01 08:44:28.879990','knowledgefile','cf6fc0e24d5d4ba2bec51dea451e11a0',NULL,'{"version": 1, "trashed": false, "rules_source": false}',NULL,1,'cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_event" VALUES(33,20,'60eebf1dbd774d14bbcd48417a6298b3','map','WRITE','admin@example.com','web','2027-01-01 08:44:28.879990','knowledgefile','cc7e6eb55ea1435bab50c712fe03e5cb',NULL,'{"version": 1, "trashed": false, "rules_source": false}',NULL,1,'cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_event" VALUES(34,20,'60eebf1dbd774d14bbcd48417a6298b3','map','WRITE','admin@example.com','web','2027-01-01 08:44:28.879990','knowledgefile','67a7329c5200463e842f24572f1d52a3',NULL,'{"version": 1, "trashed": false, "rules_source": false}',NULL,1,'cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_event" VALUES(35,20,'60eebf1dbd774d14bbcd48417a6298b3','map','WRITE','admin@example.com','web','2027-01-01 08:44:28.879990','knowledgefile','c217b8aa7ee844a2bfeb7900d912782c',NULL,'{"version": 1, "trashed": false, "rules_source": false}',NULL,1,'cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_event" VALUES(36,21,'704ba7443b964e1c92d61486b956adb5','map','WRITE','admin@example.com','web','2027-01-01 08:44:28.934779','codemap','82163c8f07a14137912bb03cbae31e34','{"version": 1}','{"version": 2}',NULL,1,'cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_event" VALUES(37,21,'704ba7443b964e1c92d61486b956adb5','map','WRITE','admin@example.com','web','2027-01-01 08:44:28.934779','knowledgefile','cf6fc0e24d5d4ba2bec51dea451e11a0','{"version": 1, "trashed": false, "rules_source": false}','{"version": 2, "trashed": false, "rules_source": false}',NULL,1,'cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_event" VALUES(38,21,'704ba7443b964e1c92d61486b956adb5','map','WRITE','admin@example.com','web','2027-01-01 08:44:28.934779','knowledgefile','cc7e6eb55ea1435bab50c712fe03e5cb','{"version": 1, "trashed": false, "rules_source": false}','{"version": 2, "trashed": false, "rules_source": false}',NULL,1,'cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_event" VALUES(39,22,'be35890c4d3d4724905db34de8756ead','create','WRITE','admin@example.com','web','2027-01-01 08:44:28.976211','memory','73462f5d9d9046f2a6852581b5f80188',NULL,'{"scope": "cc833050-b98a-4a61-8f36-02c075b3b092", "status": "active", "archive_reason": "", "version": 1, "active_since": "2027-01-01T08:44:28.976211+00:00"}',NULL,1,'cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_event" VALUES(40,23,'91a1d79ad36947daba78430e47a09b0d','create','WRITE','admin@example.com','web','2027-01-01 08:44:28.994714','memory','d2b5e25068cc4bd6988d0cfdd0c5a96e',NULL,'{"scope": "cc833050-b98a-4a61-8f36-02c075b3b092", "status": "active", "archive_reason": "", "version": 1, "active_since": "2027-01-01T08:44:28.994714+00:00"}',NULL,1,'cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_event" VALUES(41,24,'3017d7a230d74bd8ab228f8caad08737','remember','REPORT','Night run (key)','rest','2027-01-01 08:44:29.036531','memory','f299c6e43c9b4c44a73443fab24c8158',NULL,'{"scope": "cc833050-b98a-4a61-8f36-02c075b3b092", "status": "active", "archive_reason": "", "version": 1, "active_since": "2027-01-01T08:44:29.036531+00:00"}','2dd1bbf76d5249ec9d7828dc1bc78e44',NULL,'cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_event" VALUES(42,25,'21952e0b444c4ff48e76678aa0f30ab5','create','WRITE','admin@example.com','web','2027-01-01 08:44:29.049391','memory','ccfffc383c8a4013a023d54960ccdaed',NULL,'{"scope": "cc833050-b98a-4a61-8f36-02c075b3b092", "status": "active", "archive_reason": "", "version": 1, "active_since": "2027-01-01T08:44:29.049391+00:00"}',NULL,1,'cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_event" VALUES(43,26,'8f25d2350fb54279a90909b50a0f8f0b','decide','REVIEW','admin@example.com','web','2027-01-01 08:44:29.083959','decision','747c77105f5e401eb262f8dae7fc16f2',NULL,'{"reason": "stale", "memory": "89a18b66-2460-45d6-9e97-b25198ce1648"}',NULL,1,'cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_event" VALUES(44,27,'471e4fe595524635b2da6a0bbd68d6e7','decide','REVIEW','admin@example.com','web','2027-01-01 08:44:29.130186','decision','be3cbe175f7347cc961cd1eab6628d46',NULL,'{"reason": "duplicate", "memory": "73462f5d-9d90-46f2-a685-2581b5f80188"}',NULL,1,'cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_event" VALUES(45,28,'1d3cf41d70f544448b4a42ee0773be78','configure','CONFIGURE','admin@example.com','web','2027-01-01 08:44:29.172773','scope','cc833050b98a4a618f3602c075b3b092','{"language": "english"}','{"language": "french"}',NULL,1,'cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_event" VALUES(46,28,'1d3cf41d70f544448b4a42ee0773be78','edit','CONFIGURE','admin@example.com','web','2027-01-01 08:44:29.172773','project','5b571ca475f94cd986377b62230d836a',NULL,'{"called": "Shop", "detail": "description, URL"}',NULL,1,'cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_event" VALUES(47,29,'e7f4a77f30fe4a71903ed8c35a1fd932','create','WRITE','admin@example.com','web','2027-01-01 08:44:29.264324','memory','01316375f6614fa8b1f82e9f7af121a2',NULL,'{"scope": "cc833050-b98a-4a61-8f36-02c075b3b092", "status": "active", "archive_reason": "", "version": 1, "active_since": "2027-01-01T08:44:29.264324+00:00"}',NULL,1,'cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_event" VALUES(48,30,'e93696bda09049e7bdbfa0d1512845aa','edit','WRITE','admin@example.com','web','2027-01-01 08:44:29.282259','memory','01316375f6614fa8b1f82e9f7af121a2','{"scope": "cc833050-b98a-4a61-8f36-02c075b3b092", "status": "active", "archive_reason": "", "version": 1, "active_since": "2027-01-01T08:44:29.264324+00:00"}','{"scope": "cc833050-b98a-4a61-8f36-02c075b3b092", "status": "active", "archive_reason": "", "version": 2, "active_since": "2027-01-01T08:44:29.264324+00:00"}',NULL,1,'cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_event" VALUES(49,31,'6973d4aac4954f2abb591f3c36316465','import','WRITE','admin@example.com','web','2027-01-01 08:44:29.546197','memory','9f9c9ca4ad0f42a8b2ff1657e07e61bf',NULL,'{"scope": "cc833050-b98a-4a61-8f36-02c075b3b092", "status": "active", "archive_reason": "", "version": 1, "active_since": "2027-01-01T08:44:29.546197+00:00"}',NULL,1,'cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_event" VALUES(50,31,'6973d4aac4954f2abb591f3c36316465','import','WRITE','admin@example.com','web','2027-01-01 08:44:29.546197','memory','9e6f04c6c12a464a910683fc32c701aa',NULL,'{"scope": "cc833050-b98a-4a61-8f36-02c075b3b092", "status": "active", "archive_reason": "", "version": 1, "active_since": "2027-01-01T08:44:29.546196+00:00"}',NULL,1,'cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_event" VALUES(51,32,'e7b642bc34d24989bd48b3c144100439','report','WRITE','admin@example.com','web','2027-01-01 08:44:29.591312','lostname','55501670c2ae49069cfeb4f5b606ccd9',NULL,NULL,NULL,1,'cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_event" VALUES(52,33,'a94f4ba60c5e413ab7c61436436b4e03','upload','WRITE','admin@example.com','web','2027-01-01 08:44:29.612534','knowledgefile','a8c78e069ed74ede918dcec23f3e2d08',NULL,'{"version": 1, "trashed": false, "rules_source": false}',NULL,1,'cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_event" VALUES(53,34,'76bc84ab83794b1ba24d3ed1b60c2be3','flag','REPORT','Night run (key)','rest','2027-01-01 08:44:29.621995','flag','117fdcff681447bf8f4395c842f3d575',NULL,'{"memory": "37efe43c-7469-4caa-8a55-d2c6a81096c2"}','2dd1bbf76d5249ec9d7828dc1bc78e44',NULL,'cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_event" VALUES(54,35,'9877ffc1d51d47e9aa1d7d6ab915344a','flag','REPORT','Night run (key)','rest','2027-01-01 08:44:29.651768','flag','dd7142010d4c4714a2cf39552244bae5',NULL,'{"memory": "01316375-f661-4fa8-b1f8-2e9f7af121a2"}','2dd1bbf76d5249ec9d7828dc1bc78e44',NULL,'cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_event" VALUES(55,36,'14996da191274a9bb7ad473363910812','decide','REVIEW','admin@example.com','web','2027-01-01 08:44:29.700351','decision','39a19fef9465437987333ef9d5b66a5c',NULL,'{"reason": "flagged", "memory": "01316375-f661-4fa8-b1f8-2e9f7af121a2"}',NULL,1,'cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_event" VALUES(56,37,'549212d8868e4591b8af353824a2362a','create','WRITE','admin@example.com','web','2027-01-01 08:44:29.728469','memory','707953905dd44556a8f35455e3d382cf',NULL,'{"scope": "cc833050-b98a-4a61-8f36-02c075b3b092", "status": "active", "archive_reason": "", "version": 1, "active_since": "2027-01-01T08:44:29.728469+00:00"}',NULL,1,'cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_event" VALUES(57,38,'e5b64c86fab044f084236086ba3b2102','archive','ARCHIVE','admin@example.com','web','2027-01-01 08:44:29.745728','memory','707953905dd44556a8f35455e3d382cf','{"scope": "cc833050-b98a-4a61-8f36-02c075b3b092", "status": "active", "archive_reason": "", "version": 1, "active_since": "2027-01-01T08:44:29.728469+00:00"}','{"scope": "cc833050-b98a-4a61-8f36-02c075b3b092", "status": "archived", "archive_reason": "person", "version": 1, "active_since": "2027-01-01T08:44:29.728469+00:00"}',NULL,1,'cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_event" VALUES(58,39,'f2edb571f02e4ab192b9c80faa8f6f95','delete','WRITE','admin@example.com','web','2027-01-01 08:44:29.765604','memory','707953905dd44556a8f35455e3d382cf','{"scope": "cc833050-b98a-4a61-8f36-02c075b3b092", "status": "archived", "archive_reason": "person", "version": 1, "active_since": "2027-01-01T08:44:29.728469+00:00"}','{"scope": "cc833050-b98a-4a61-8f36-02c075b3b092", "status": "trashed", "archive_reason": "person", "version": 1, "active_since": "2027-01-01T08:44:29.728469+00:00"}',NULL,1,'cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_event" VALUES(59,40,'f7267d5971544881b740dafc0a4b4db8','report','REPORT','Night run (key)','rest','2027-01-01 08:44:29.784102','finding','b3aea49d6f064e109c27f4a401cf24be',NULL,'{"status": "open"}','2dd1bbf76d5249ec9d7828dc1bc78e44',NULL,'cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_event" VALUES(60,41,'7f38bc930c4e48e8bbc07b7170bb2499','delete','WRITE','admin@example.com','web','2027-01-01 08:44:29.804630','finding','b3aea49d6f064e109c27f4a401cf24be','{"status": "open"}',NULL,NULL,1,'cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_event" VALUES(61,42,'77a3e186970542d5890d8bb18aa46077','create','WRITE','admin@example.com','web','2027-01-01 08:44:29.860099','memory','6df27f3d350545fb8a30877453a46b82',NULL,'{"scope": "cc833050-b98a-4a61-8f36-02c075b3b092", "status": "active", "archive_reason": "", "version": 1, "active_since": "2027-01-01T08:44:29.860099+00:00"}',NULL,1,'cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_event" VALUES(62,43,'f7fb8015d0994f0293e3dfc41235747f','edit','REPORT','admin@example.com','web','2027-01-01 08:44:29.881198','knowledgefile','91136d452a2a4d0e9eba60f97cab81f0',NULL,'{"version": 1, "trashed": false, "rules_source": false}',NULL,1,'cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_event" VALUES(63,44,'d7fbc4ed4d5145d3b8e8178ee20a26f8','remember','REPORT','Night run (key)','rest','2027-01-01 08:44:29.899523','memory','c09611db4fd248d7ab7851a7799dc808',NULL,'{"scope": "cc833050-b98a-4a61-8f36-02c075b3b092", "status": "active", "archive_reason": "", "version": 1, "active_since": "2027-01-01T08:44:29.899523+00:00"}','2dd1bbf76d5249ec9d7828dc1bc78e44',NULL,'cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_event" VALUES(64,45,'8dadcabe74c34f69ae6b5a09402b4d26','remember','REPORT','Night run (key)','rest','2027-01-01 08:44:29.923685','memory','1340efa1cfda4268bbb12dc45e890923',NULL,'{"scope": "cc833050-b98a-4a61-8f36-02c075b3b092", "status": "active", "archive_reason": "", "version": 1, "active_since": "2027-01-01T08:44:29.923685+00:00"}','2dd1bbf76d5249ec9d7828dc1bc78e44',NULL,'cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_event" VALUES(65,46,'b2c1d909e34944ba85ff86947901b9c9','flag','REPORT','Night run (key)','rest','2027-01-01 08:44:29.941324','flag','a90a22908aae49158532e36abf983ca4',NULL,'{"memory": "6df27f3d-3505-45fb-8a30-877453a46b82"}','2dd1bbf76d5249ec9d7828dc1bc78e44',NULL,'cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_event" VALUES(66,47,'1ad64ed03dc048b8a8cd4db3603bf577','report','REPORT','Night run (key)','rest','2027-01-01 08:44:29.960283','finding','c5639c0627b9438091154278e73ef07d',NULL,'{"status": "open"}','2dd1bbf76d5249ec9d7828dc1bc78e44',NULL,'cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_event" VALUES(67,48,'54079bcc6bda43b69e62d6325b6d9980','append','REPORT','Night run (key)','rest','2027-01-01 08:44:29.974768','knowledgefile','91136d452a2a4d0e9eba60f97cab81f0','{"version": 1, "trashed": false, "rules_source": false}','{"version": 2, "trashed": false, "rules_source": false}','2dd1bbf76d5249ec9d7828dc1bc78e44',NULL,'cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_event" VALUES(68,49,'a24c53f5a82444fc8637018093dd9a2d','append','REPORT','Night run (key)','rest','2027-01-01 08:44:30.004036','knowledgefile','6dae7ed53dcc480ca85f557094658a4d',NULL,'{"version": 1, "trashed": false, "rules_source": false}','2dd1bbf76d5249ec9d7828dc1bc78e44',NULL,'cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_event" VALUES(69,50,'3a190f299ee54fcf9f555505bc29b620','append','REPORT','Night run (key)','rest','2027-01-01 08:44:30.032158','knowledgefile','6dae7ed53dcc480ca85f557094658a4d','{"version": 1, "trashed": false, "rules_source": false}','{"version": 2, "trashed": false, "rules_source": false}','2dd1bbf76d5249ec9d7828dc1bc78e44',NULL,'cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_event" VALUES(70,51,'e0b6dbf6b51a4ce9b6455b503139ee9d','append','REPORT','Night run (key)','rest','2027-01-01 08:44:30.048002','knowledgefile','6dae7ed53dcc480ca85f557094658a4d','{"version": 2, "trashed": false, "rules_source": false}','{"version": 3, "trashed": false, "rules_source": false}','2dd1bbf76d5249ec9d7828dc1bc78e44',NULL,'cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_event" VALUES(71,52,'3e16c3605ec14074b4a416a669527d9b','remember','REPORT','Laptop (key)','rest','2027-01-01 08:44:30.060139','memory','c2209ef8de204768b84d4af39a0b9a04',NULL,'{"scope": "cc833050-b98a-4a61-8f36-02c075b3b092", "status": "active", "archive_reason": "", "version": 1, "active_since": "2027-01-01T08:44:30.060139+00:00"}','f038b4ecf4f04c1bade472a965729a29',NULL,'cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_event" VALUES(72,53,'ed5142cf09a947a5808a04c6f345b734','flag','REPORT','Laptop (key)','rest','2027-01-01 08:44:30.108316','flag','e7da7583f38641b387c0f75ae14ab794',NULL,'{"memory": "6df27f3d-3505-45fb-8a30-877453a46b82"}','f038b4ecf4f04c1bade472a965729a29',NULL,'cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_event" VALUES(73,54,'97879cd6a1cd42b7a2f0ad66982abda6','report','REPORT','Laptop (key)','rest','2027-01-01 08:44:30.135921','finding','908544c3a57848c795bbc25e1ab574c1',NULL,'{"status": "open"}','f038b4ecf4f04c1bade472a965729a29',NULL,'cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_event" VALUES(74,55,'c6a5c49111de48bbb7625978573a91a3','append','REPORT','Laptop (key)','rest','2027-01-01 08:44:30.149668','knowledgefile','91136d452a2a4d0e9eba60f97cab81f0','{"version": 2, "trashed": false, "rules_source": false}','{"version": 3, "trashed": false, "rules_source": false}','f038b4ecf4f04c1bade472a965729a29',NULL,'cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_event" VALUES(75,56,'ff94479f01664f429451607aceef8dd6','append','REPORT','Laptop (key)','rest','2027-01-01 08:44:30.175851','knowledgefile','4db18ff5a032414c978c01a062e1d21b',NULL,'{"version": 1, "trashed": false, "rules_source": false}','f038b4ecf4f04c1bade472a965729a29',NULL,'cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_event" VALUES(76,57,'4a31f4cb35af4778a3ac2286ee5bb465','append','REPORT','Laptop (key)','rest','2027-01-01 08:44:30.194565','knowledgefile','4db18ff5a032414c978c01a062e1d21b','{"version": 1, "trashed": false, "rules_source": false}','{"version": 2, "trashed": false, "rules_source": false}','f038b4ecf4f04c1bade472a965729a29',NULL,'cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_event" VALUES(77,58,'e42ceeb428674d33b44a5f25ef527594','append','REPORT','Laptop (key)','rest','2027-01-01 08:44:30.205035','knowledgefile','4db18ff5a032414c978c01a062e1d21b','{"version": 2, "trashed": false, "rules_source": false}','{"version": 3, "trashed": false, "rules_source": false}','f038b4ecf4f04c1bade472a965729a29',NULL,'cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_event" VALUES(78,59,'c005fb20fd2c4ed0aa25dba8afb06962','remember','REPORT','Laptop (key)','rest','2027-01-01 08:44:30.224201','memory','992cd182b4ff4d4aa32369a94670d133',NULL,'{"scope": "cc833050-b98a-4a61-8f36-02c075b3b092", "status": "active", "archive_reason": "", "version": 1, "active_since": "2027-01-01T08:44:30.224201+00:00"}','f038b4ecf4f04c1bade472a965729a29',NULL,'cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_event" VALUES(79,60,'5dacc122f9174127a66f110233260dc9','approve','REVIEW','admin@example.com','web','2027-01-01 08:44:30.248567','memory','992cd182b4ff4d4aa32369a94670d133','{"scope": "cc833050-b98a-4a61-8f36-02c075b3b092", "status": "active", "archive_reason": "", "version": 1, "active_since": "2027-01-01T08:44:30.224201+00:00"}','{"scope": "cc833050-b98a-4a61-8f36-02c075b3b092", "status": "active", "archive_reason": "", "version": 2, "active_since": "2027-01-01T08:44:30.248567+00:00"}',NULL,1,'cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_event" VALUES(80,61,'e5396a97876c49319b6c7bb61b649021','report','REPORT','Laptop (key)','rest','2027-01-01 08:44:30.265569','finding','9dff7d31677247dfa248bdcf5583cd47',NULL,'{"status": "open"}','f038b4ecf4f04c1bade472a965729a29',NULL,'cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_event" VALUES(81,62,'a1869d1a4f6b4c538b009d66320549ab','decide','WRITE','admin@example.com','web','2027-01-01 08:44:30.285812','finding','9dff7d31677247dfa248bdcf5583cd47','{"status": "open"}','{"status": "resolved"}',NULL,1,'cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_event" VALUES(82,63,'c35c155081174fb5b1d0c09e95adab45','remember','REPORT','Night run (key)','rest','2027-01-01 08:44:36.274584','memory','543bdd464bc945668a2ea30e66c0537d',NULL,'{"scope": "cc833050-b98a-4a61-8f36-02c075b3b092", "status": "active", "archive_reason": "", "version": 1, "active_since": "2027-01-01T08:44:36.274584+00:00"}','2dd1bbf76d5249ec9d7828dc1bc78e44',NULL,'cc833050b98a4a618f3602c075b3b092');
CREATE TABLE "memory_filerevision" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "version" integer unsigned NOT NULL CHECK ("version" >= 0), "editor" text NOT NULL, "door" varchar(16) NOT NULL, "updated_at" datetime NOT NULL, "content" text NOT NULL, "by_key" bool NOT NULL, "file_id" char(32) NOT NULL REFERENCES "memory_knowledgefile" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "one_file_revision" UNIQUE ("file_id", "version"));
INSERT INTO "memory_filerevision" VALUES(1,1,'admin@example.com','web','2027-01-01 08:44:28.647982','Carts last an hour.',0,'1238812accf743acadc3ccb7b312d814');
INSERT INTO "memory_filerevision" VALUES(2,1,'admin@example.com','web','2027-01-01 08:44:28.879990','# Routes of `web`

| Methods | Path | Auth | Defined in |
| --- | --- | --- | --- |
| `GET` | `/cart` | `x` | `a.py:1` |',0,'cf6fc0e24d5d4ba2bec51dea451e11a0');
INSERT INTO "memory_filerevision" VALUES(3,1,'admin@example.com','web','2027-01-01 08:44:28.879990','# Auth of `web`

"None detected" means that the parser saw no check. Middleware, a proxy or the handler''s own code may still make one.

## Auth: `x`

| Methods | Path | Defined in |
| --- | --- | --- |
| `GET` | `/cart` | `a.py:1` |',0,'cc7e6eb55ea1435bab50c712fe03e5cb');
INSERT INTO "memory_filerevision" VALUES(4,1,'admin@example.com','web','2027-01-01 08:44:29.881198','The basket is at the top right.',0,'91136d452a2a4d0e9eba60f97cab81f0');
INSERT INTO "memory_filerevision" VALUES(5,1,'Night run (key)','rest','2027-01-01 08:44:30.004036','Run 1 of a log by the first author',1,'6dae7ed53dcc480ca85f557094658a4d');
INSERT INTO "memory_filerevision" VALUES(6,2,'Night run (key)','rest','2027-01-01 08:44:30.032158','Run 1 of a log by the first author

Run 2 of a log by the first author',1,'6dae7ed53dcc480ca85f557094658a4d');
INSERT INTO "memory_filerevision" VALUES(7,2,'Night run (key)','rest','2027-01-01 08:44:29.974768','The basket is at the top right.

An entry by the first author',1,'91136d452a2a4d0e9eba60f97cab81f0');
INSERT INTO "memory_filerevision" VALUES(8,1,'Laptop (key)','rest','2027-01-01 08:44:30.175851','Run 1 of a log by the second author',1,'4db18ff5a032414c978c01a062e1d21b');
INSERT INTO "memory_filerevision" VALUES(9,2,'Laptop (key)','rest','2027-01-01 08:44:30.194565','Run 1 of a log by the second author

Run 2 of a log by the second author',1,'4db18ff5a032414c978c01a062e1d21b');
CREATE TABLE "memory_finding" ("id" char(32) NOT NULL PRIMARY KEY, "title" varchar(200) NOT NULL, "detail" text NOT NULL, "rule" text NOT NULL, "status" varchar(16) NOT NULL, "author" text NOT NULL, "run" varchar(200) NOT NULL, "decided_by" text NOT NULL, "created_at" datetime NOT NULL, "updated_at" datetime NOT NULL, "key_id" char(32) NULL REFERENCES "accounts_apikey" ("id") DEFERRABLE INITIALLY DEFERRED, "scope_id" char(32) NOT NULL REFERENCES "memory_scope" ("id") DEFERRABLE INITIALLY DEFERRED);
INSERT INTO "memory_finding" VALUES('80d87e6ac6b944fd90eca57d1d101d07','Cart stays','Full after a day','A cart empties after 30 minutes.','question','Night run (key)','','','2027-01-01 08:44:28.740880','2027-01-01 08:44:28.740880','2dd1bbf76d5249ec9d7828dc1bc78e44','cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_finding" VALUES('c5639c0627b9438091154278e73ef07d','A finding by the first author','Details by the first author','','open','Night run (key)','','','2027-01-01 08:44:29.960283','2027-01-01 08:44:29.960283','2dd1bbf76d5249ec9d7828dc1bc78e44','cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_finding" VALUES('908544c3a57848c795bbc25e1ab574c1','A finding by the second author','Details by the second author','','open','Laptop (key)','','','2027-01-01 08:44:30.135921','2027-01-01 08:44:30.135921','f038b4ecf4f04c1bade472a965729a29','cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_finding" VALUES('9dff7d31677247dfa248bdcf5583cd47','Total is wrong','By one cent','','resolved','Laptop (key)','','admin@example.com','2027-01-01 08:44:30.265569','2027-01-01 08:44:30.285812','f038b4ecf4f04c1bade472a965729a29','cc833050b98a4a618f3602c075b3b092');
CREATE TABLE "memory_flag" ("id" char(32) NOT NULL PRIMARY KEY, "memory_version" integer unsigned NOT NULL CHECK ("memory_version" >= 0), "reason" text NOT NULL, "correction" text NOT NULL, "author" text NOT NULL, "run" varchar(200) NOT NULL, "created_at" datetime NOT NULL, "decision_id" char(32) NULL REFERENCES "memory_decision" ("id") DEFERRABLE INITIALLY DEFERRED, "key_id" char(32) NULL REFERENCES "accounts_apikey" ("id") DEFERRABLE INITIALLY DEFERRED, "memory_id" char(32) NOT NULL REFERENCES "memory_memory" ("id") DEFERRABLE INITIALLY DEFERRED, "scope_id" char(32) NOT NULL REFERENCES "memory_scope" ("id") DEFERRABLE INITIALLY DEFERRED, "user_id" bigint NULL REFERENCES "accounts_user" ("id") DEFERRABLE INITIALLY DEFERRED);
INSERT INTO "memory_flag" VALUES('1ffdabc2b1014c3b870997b6fcdd2d37',1,'<b>Refused</b>','The proxy listens on 443','Night run (key)','ci-7','2027-01-01 08:44:28.800834',NULL,'2dd1bbf76d5249ec9d7828dc1bc78e44','47ac37b9b8e04580992d2b138d468629','cc833050b98a4a618f3602c075b3b092',1);
INSERT INTO "memory_flag" VALUES('117fdcff681447bf8f4395c842f3d575',1,'The Swiss shop uses francs','','Night run (key)','','2027-01-01 08:44:29.631056',NULL,'2dd1bbf76d5249ec9d7828dc1bc78e44','37efe43c74694caa8a55d2c6a81096c2','cc833050b98a4a618f3602c075b3b092',1);
INSERT INTO "memory_flag" VALUES('dd7142010d4c4714a2cf39552244bae5',2,'It validates on submit','','Night run (key)','','2027-01-01 08:44:29.654372','39a19fef9465437987333ef9d5b66a5c','2dd1bbf76d5249ec9d7828dc1bc78e44','01316375f6614fa8b1f82e9f7af121a2','cc833050b98a4a618f3602c075b3b092',1);
INSERT INTO "memory_flag" VALUES('a90a22908aae49158532e36abf983ca4',1,'A flag by the first author','A fix by the first author','Night run (key)','','2027-01-01 08:44:29.945826',NULL,'2dd1bbf76d5249ec9d7828dc1bc78e44','6df27f3d350545fb8a30877453a46b82','cc833050b98a4a618f3602c075b3b092',1);
INSERT INTO "memory_flag" VALUES('e7da7583f38641b387c0f75ae14ab794',1,'A flag by the second author','A fix by the second author','Laptop (key)','','2027-01-01 08:44:30.110909',NULL,'f038b4ecf4f04c1bade472a965729a29','6df27f3d350545fb8a30877453a46b82','cc833050b98a4a618f3602c075b3b092',2);
CREATE TABLE "memory_knowledgefile" ("version" integer unsigned NOT NULL CHECK ("version" >= 0), "editor" text NOT NULL, "door" varchar(16) NOT NULL, "updated_at" datetime NOT NULL, "content" text NOT NULL, "by_key" bool NOT NULL, "id" char(32) NOT NULL PRIMARY KEY, "path" varchar(255) NOT NULL, "size" integer unsigned NOT NULL CHECK ("size" >= 0), "scope_id" char(32) NOT NULL REFERENCES "memory_scope" ("id") DEFERRABLE INITIALLY DEFERRED, "entry_starts" text NOT NULL CHECK ((JSON_VALID("entry_starts") OR "entry_starts" IS NULL)), "rules_source" bool NOT NULL, "trashed_at" datetime NULL, "upload_name" text DEFAULT '' NOT NULL, CONSTRAINT "one_file_a_path" UNIQUE ("scope_id", "path"));
INSERT INTO "memory_knowledgefile" VALUES(1,'admin@example.com','web','2027-01-01 08:44:28.382415','Never test in production.',0,'f1fa8856f7c34ac38e9b233823bad0e9','rules.md',25,'8d4e4f8ca41b4df599d1c831316efdf2','[]',0,NULL,'');
INSERT INTO "memory_knowledgefile" VALUES(2,'admin@example.com','web','2027-01-01 08:44:28.669910','A cart empties after 30 minutes.',0,'1238812accf743acadc3ccb7b312d814','rules.md',32,'cc833050b98a4a618f3602c075b3b092','[]',0,NULL,'');
INSERT INTO "memory_knowledgefile" VALUES(1,'admin@example.com','web','2027-01-01 08:44:28.689447','# Refunds
A refund takes five days.',0,'7796fcb5d3e44e47b9e0c081d2d00121','api.md',35,'cc833050b98a4a618f3602c075b3b092','[]',0,NULL,'');
INSERT INTO "memory_knowledgefile" VALUES(1,'admin@example.com','web','2027-01-01 08:44:28.707883','Out of date',0,'1a26aaf333aa4cd38bc1fd39346b16ff','notes/old.md',11,'cc833050b98a4a618f3602c075b3b092','[]',0,'2027-01-01 08:44:28.727912','');
INSERT INTO "memory_knowledgefile" VALUES(2,'admin@example.com','web','2027-01-01 08:44:28.934779','# Routes of `web`

| Methods | Path | Auth | Defined in |
| --- | --- | --- | --- |
| `GET` | `/shop/cart` | `x` | `a.py:1` |',0,'cf6fc0e24d5d4ba2bec51dea451e11a0','code/web/routes.md',125,'cc833050b98a4a618f3602c075b3b092','[]',0,NULL,'');
INSERT INTO "memory_knowledgefile" VALUES(2,'admin@example.com','web','2027-01-01 08:44:28.934779','# Auth of `web`

"None detected" means that the parser saw no check. Middleware, a proxy or the handler''s own code may still make one.

## Auth: `x`

| Methods | Path | Defined in |
| --- | --- | --- |
| `GET` | `/shop/cart` | `a.py:1` |',0,'cc7e6eb55ea1435bab50c712fe03e5cb','code/web/auth.md',237,'cc833050b98a4a618f3602c075b3b092','[]',0,NULL,'');
INSERT INTO "memory_knowledgefile" VALUES(1,'admin@example.com','web','2027-01-01 08:44:28.879990','# Models of `web`

None detected.',0,'67a7329c5200463e842f24572f1d52a3','code/web/models.md',33,'cc833050b98a4a618f3602c075b3b092','[]',0,NULL,'');
INSERT INTO "memory_knowledgefile" VALUES(1,'admin@example.com','web','2027-01-01 08:44:28.879990','# Components of `web`

None detected.',0,'c217b8aa7ee844a2bfeb7900d912782c','code/web/components.md',37,'cc833050b98a4a618f3602c075b3b092','[]',0,NULL,'');
INSERT INTO "memory_knowledgefile" VALUES(1,'admin@example.com','web','2027-01-01 08:44:29.612534','# Style
Prefer references.',0,'a8c78e069ed74ede918dcec23f3e2d08','imported/C-style.md',26,'cc833050b98a4a618f3602c075b3b092','[]',0,NULL,'C++ style.md');
INSERT INTO "memory_knowledgefile" VALUES(3,'Laptop (key)','rest','2027-01-01 08:44:30.149668','The basket is at the top right.

An entry by the first author

An entry by the second author',1,'91136d452a2a4d0e9eba60f97cab81f0','ui.md',92,'cc833050b98a4a618f3602c075b3b092','[33, 63]',0,NULL,'');
INSERT INTO "memory_knowledgefile" VALUES(3,'Night run (key)','rest','2027-01-01 08:44:30.048002','Run 1 of a log by the first author

Run 2 of a log by the first author

Run 3 of a log by the first author',1,'6dae7ed53dcc480ca85f557094658a4d','notes/first.md',106,'cc833050b98a4a618f3602c075b3b092','[0, 36, 72]',0,NULL,'');
INSERT INTO "memory_knowledgefile" VALUES(3,'Laptop (key)','rest','2027-01-01 08:44:30.205035','Run 1 of a log by the second author

Run 2 of a log by the second author

Run 3 of a log by the second author',1,'4db18ff5a032414c978c01a062e1d21b','notes/second.md',109,'cc833050b98a4a618f3602c075b3b092','[0, 37, 74]',0,NULL,'');
CREATE TABLE "memory_lastsent" ("memory_id" char(32) NOT NULL PRIMARY KEY, "at" datetime NOT NULL);
INSERT INTO "memory_lastsent" VALUES('01316375f6614fa8b1f82e9f7af121a2','2027-01-01 08:44:29.856085');
INSERT INTO "memory_lastsent" VALUES('66e48c10bedb4fd4baee4dc07aff331d','2027-01-01 08:44:29.856085');
INSERT INTO "memory_lastsent" VALUES('1340efa1cfda4268bbb12dc45e890923','2027-01-01 08:44:30.314058');
INSERT INTO "memory_lastsent" VALUES('37efe43c74694caa8a55d2c6a81096c2','2027-01-01 08:44:30.314058');
INSERT INTO "memory_lastsent" VALUES('3bf2bd166d044e7598edf41545ca7bfc','2027-01-01 08:44:30.314058');
INSERT INTO "memory_lastsent" VALUES('47ac37b9b8e04580992d2b138d468629','2027-01-01 08:44:30.314058');
INSERT INTO "memory_lastsent" VALUES('487c043740f74b2fb9369b6a1b086471','2027-01-01 08:44:30.314058');
INSERT INTO "memory_lastsent" VALUES('6df27f3d350545fb8a30877453a46b82','2027-01-01 08:44:30.314058');
INSERT INTO "memory_lastsent" VALUES('73462f5d9d9046f2a6852581b5f80188','2027-01-01 08:44:30.314058');
INSERT INTO "memory_lastsent" VALUES('89a18b66246045d69e97b25198ce1648','2027-01-01 08:44:30.314058');
INSERT INTO "memory_lastsent" VALUES('992cd182b4ff4d4aa32369a94670d133','2027-01-01 08:44:30.314058');
INSERT INTO "memory_lastsent" VALUES('9e6f04c6c12a464a910683fc32c701aa','2027-01-01 08:44:30.314058');
INSERT INTO "memory_lastsent" VALUES('9f9c9ca4ad0f42a8b2ff1657e07e61bf','2027-01-01 08:44:30.314058');
INSERT INTO "memory_lastsent" VALUES('c09611db4fd248d7ab7851a7799dc808','2027-01-01 08:44:30.314058');
INSERT INTO "memory_lastsent" VALUES('c2209ef8de204768b84d4af39a0b9a04','2027-01-01 08:44:30.314058');
INSERT INTO "memory_lastsent" VALUES('ccfffc383c8a4013a023d54960ccdaed','2027-01-01 08:44:30.314058');
INSERT INTO "memory_lastsent" VALUES('d2b5e25068cc4bd6988d0cfdd0c5a96e','2027-01-01 08:44:30.314058');
INSERT INTO "memory_lastsent" VALUES('f299c6e43c9b4c44a73443fab24c8158','2027-01-01 08:44:30.314058');
CREATE TABLE "memory_lostname" ("id" char(32) NOT NULL PRIMARY KEY, "first_commit" varchar(64) NOT NULL, "repo" text NOT NULL, "kind" varchar(16) NOT NULL, "name" text NOT NULL, "written" text NOT NULL, "in_paths" bool NOT NULL, "renamed_to" text NOT NULL, "rewritten" text NOT NULL, "file_id" char(32) NULL REFERENCES "memory_knowledgefile" ("id") DEFERRABLE INITIALLY DEFERRED, "memory_id" char(32) NULL REFERENCES "memory_memory" ("id") DEFERRABLE INITIALLY DEFERRED, "scope_id" char(32) NOT NULL REFERENCES "memory_scope" ("id") DEFERRABLE INITIALLY DEFERRED);
INSERT INTO "memory_lostname" VALUES('55501670c2ae49069cfeb4f5b606ccd9','abababababababababababababababababababab','shop','file','scripts/seed.sh','scripts/seed.sh',0,'','',NULL,'9f9c9ca4ad0f42a8b2ff1657e07e61bf','cc833050b98a4a618f3602c075b3b092');
CREATE TABLE "memory_memory" ("version" integer unsigned NOT NULL CHECK ("version" >= 0), "editor" text NOT NULL, "door" varchar(16) NOT NULL, "updated_at" datetime NOT NULL, "title" varchar(200) NOT NULL, "content" text NOT NULL, "category" varchar(32) NOT NULL, "importance" varchar(16) NOT NULL, "source" varchar(16) NOT NULL, "id" char(32) NOT NULL PRIMARY KEY, "status" varchar(16) NOT NULL, "archive_reason" varchar(16) NOT NULL, "author" text NOT NULL, "run" varchar(200) NOT NULL, "created_at" datetime NOT NULL, "active_since" datetime NOT NULL, "trashed_at" datetime NULL, "repeat_key" varchar(64) NOT NULL, "content_key" varchar(64) NOT NULL, "folded" text NOT NULL, "size" integer unsigned NOT NULL CHECK ("size" >= 0), "key_id" char(32) NULL REFERENCES "accounts_apikey" ("id") DEFERRABLE INITIALLY DEFERRED, "scope_id" char(32) NOT NULL REFERENCES "memory_scope" ("id") DEFERRABLE INITIALLY DEFERRED, "origin" text NULL CHECK ((JSON_VALID("origin") OR "origin" IS NULL)), "paths" text NOT NULL CHECK ((JSON_VALID("paths") OR "paths" IS NULL)), "expires_at" datetime NULL, "confirmations" integer unsigned NOT NULL CHECK ("confirmations" >= 0));
INSERT INTO "memory_memory" VALUES(1,'admin@example.com','web','2027-01-01 08:44:28.340281','Währung','Prices are in €, 价格含税','project','medium','manual','37efe43c74694caa8a55d2c6a81096c2','active','','admin@example.com','','2027-01-01 08:44:28.340281','2027-01-01 08:44:28.340281',NULL,'a995c38e54e3a5d5f70b38a860d4f08cb0a281f7ea1e92f84e3ade2a361c928f','8fa67ea81ac1372bb7ea8e176dedeb7b8943731c9f9f7fce41217eb2d8688802','wahrung
prices are in €, 价格含税',39,NULL,'8d4e4f8ca41b4df599d1c831316efdf2',NULL,'[]',NULL,0);
INSERT INTO "memory_memory" VALUES(2,'admin@example.com','web','2027-01-01 08:44:28.436948','Releases','Releases leave on Tuesday','project','medium','manual','89a18b66246045d69e97b25198ce1648','active','','admin@example.com','','2027-01-01 08:44:28.405209','2027-01-01 08:44:28.405209',NULL,'3cdb12b6dfb24b59700b9712184a88a78ec9fc8b8bb703d5336bc85dfba6423c','bd884f0d711bf382a8e4ff169e898610ede952f453658b0017a8d8c6d2a049c8','releases
releases leave on tuesday',33,NULL,'cc833050b98a4a618f3602c075b3b092',NULL,'[]',NULL,0);
INSERT INTO "memory_memory" VALUES(1,'admin@example.com','web','2027-01-01 08:44:28.488427','Fax','Orders come by fax','project','medium','manual','e3ec99e8455e4a22923bb0906a72395c','archived','person','admin@example.com','','2027-01-01 08:44:28.488427','2027-01-01 08:44:28.488427',NULL,'b51278074c22a63ca21305ea6532cb354a9ac0fed81055cc8c769b019ecbac23','c49bcd055226d77bc3147531bbeed8b695688cda609a3563a789b1e8047643e6','fax
orders come by fax',21,NULL,'cc833050b98a4a618f3602c075b3b092',NULL,'[]',NULL,0);
INSERT INTO "memory_memory" VALUES(1,'admin@example.com','web','2027-01-01 08:44:28.520185','Typo','Entered twice','project','medium','manual','6b066225dc514f9e9ad3ea233a6c0ce7','trashed','','admin@example.com','','2027-01-01 08:44:28.520185','2027-01-01 08:44:28.520185','2027-01-01 08:44:28.533191','0e81b1b462174dfc650bcf214586bb11c4c438a8ba3412631e82a8b2c9ec85a4','1220e0b9ce2147e2a315bcc93ddb1435d5befb1c4e385b311b912c671512cab3','typo
entered twice',17,NULL,'cc833050b98a4a618f3602c075b3b092',NULL,'[]',NULL,0);
INSERT INTO "memory_memory" VALUES(1,'admin@example.com','web','2027-01-01 08:44:28.775747','Proxy port','The proxy listens on 80','project','medium','manual','47ac37b9b8e04580992d2b138d468629','active','','admin@example.com','','2027-01-01 08:44:28.775747','2027-01-01 08:44:28.775747',NULL,'1dae0b6646bfa50edbad0a2b3a893d942b318b96adc335fa61964d27995643b7','9e8d6f00f88d8386c2c15b4a6f07a78a231e11aea6a307f0eda8b06eb7727623','proxy port
the proxy listens on 80',33,NULL,'cc833050b98a4a618f3602c075b3b092',NULL,'[]',NULL,0);
INSERT INTO "memory_memory" VALUES(1,'admin@example.com','web','2027-01-01 08:44:28.808008','Login','Login is at /login','project','medium','manual','487c043740f74b2fb9369b6a1b086471','active','','admin@example.com','','2027-01-01 08:44:28.808008','2027-01-01 08:44:28.808008',NULL,'c7025a9578c84cdefc23d0f4c4f192ab91cb9a718be0b1752e6a6be9959d67a5','3b5016927044d5e409a5ec1c9ef4f131658eb9fcd7981c9b351e26c34f769465','login
login is at /login',23,NULL,'cc833050b98a4a618f3602c075b3b092',NULL,'[]',NULL,0);
INSERT INTO "memory_memory" VALUES(1,'admin@example.com','web','2027-01-01 08:44:28.822266','Login','Login is at /signin','project','medium','manual','3bf2bd166d044e7598edf41545ca7bfc','active','','admin@example.com','','2027-01-01 08:44:28.822266','2027-01-01 08:44:28.822266',NULL,'58c91128a90549e6ff335b09a19c3ae4030f3652680ddfef8fc4f364d3e630ce','90a9b1c1f41f59006a30285a499344acecbc7a805c7a2ca245ba792364b3a1aa','login
login is at /signin',24,NULL,'cc833050b98a4a618f3602c075b3b092',NULL,'[]',NULL,0);
INSERT INTO "memory_memory" VALUES(1,'admin@example.com','web','2027-01-01 08:44:28.854545','Basket','Open /cart to see what was picked','project','medium','manual','66e48c10bedb4fd4baee4dc07aff331d','active','','admin@example.com','','2027-01-01 08:44:28.854545','2027-01-01 08:44:28.854545',NULL,'4393750bdfa26e56a188e8b6afabbd29520340736e60502446a648ec416cf557','4cec594ed86d863ccfd932073a4e51608964b02bb0a2f03dce14940750bf47c1','basket
open /cart to see what was picked',39,NULL,'cc833050b98a4a618f3602c075b3b092',NULL,'[]',NULL,0);
INSERT INTO "memory_memory" VALUES(1,'admin@example.com','web','2027-01-01 08:44:28.976211','Deploys','Deploys go out from the main branch every weekday morning','project','medium','manual','73462f5d9d9046f2a6852581b5f80188','active','','admin@example.com','','2027-01-01 08:44:28.976211','2027-01-01 08:44:28.976211',NULL,'e488a8bff7dcd68ac3e8a3852901210a2265def91eb23ec84e428f60159c5586','5df7eacff1669299566ba072066aaad2f933a9607cb4f6e87f53d85b259e5c31','deploys
deploys go out from the main branch every weekday morning',64,NULL,'cc833050b98a4a618f3602c075b3b092',NULL,'[]',NULL,0);
INSERT INTO "memory_memory" VALUES(1,'admin@example.com','web','2027-01-01 08:44:28.994714','Deploys','Deploys go out from the main branch every weekday morning.','project','medium','manual','d2b5e25068cc4bd6988d0cfdd0c5a96e','active','','admin@example.com','','2027-01-01 08:44:28.994714','2027-01-01 08:44:28.994714',NULL,'ad3be8ab688a67756b198b1970e59fc3770c96c7627e369daf21db30c2f74b57','f398a992d52117c807a1f1cd1f91ad5c9baabf52c494c66a14ae69d5afb535a0','deploys
deploys go out from the main branch every weekday morning.',65,NULL,'cc833050b98a4a618f3602c075b3b092',NULL,'[]',NULL,0);
INSERT INTO "memory_memory" VALUES(1,'Night run (key)','rest','2027-01-01 08:44:29.036531','The cache is Redis','The cache is Redis','project','low','learned','f299c6e43c9b4c44a73443fab24c8158','active','','Night run (key)','ci-8','2027-01-01 08:44:29.036531','2027-01-01 08:44:29.036531',NULL,'47f2c9fcdb721e6e48136822ac570926abc1a4bc5a4acafcd28cbea65b641e41','4c0461e994fdf2aecf6ffc3e89a7b7bdba737ad179710bc0dcc5c0e3a5bc870d','the cache is redis
the cache is redis',36,'2dd1bbf76d5249ec9d7828dc1bc78e44','cc833050b98a4a618f3602c075b3b092',NULL,'[]',NULL,0);
INSERT INTO "memory_memory" VALUES(1,'admin@example.com','web','2026-10-02 08:44:29.069043','Support hours','Nobody answers on Sundays','project','medium','manual','ccfffc383c8a4013a023d54960ccdaed','active','','admin@example.com','','2027-01-01 08:44:29.049391','2027-01-01 08:44:29.049391',NULL,'9c2e395e81359b252f90f145fa595619366dc9fc636804cdaa43ceec9040ead7','a6b401dd39d7220d3861743dc2b391bc7d9f58e02f3f184bdb6103fd379cf0c0','support hours
nobody answers on sundays',38,NULL,'cc833050b98a4a618f3602c075b3b092',NULL,'[]',NULL,0);
INSERT INTO "memory_memory" VALUES(2,'admin@example.com','web','2027-01-01 08:44:29.282259','Forms','Validate on blur','project','medium','manual','01316375f6614fa8b1f82e9f7af121a2','active','','admin@example.com','','2027-01-01 08:44:29.264324','2027-01-01 08:44:29.264324',NULL,'210a8fb3f7e4cb793626e0b8dce0ac57d7e3a1c0999b9f4923858fdeb670a64f','6df3f024e235bdc77fb9f3f51ce4cecf4315bab4f8734e4bd3a1a93457a6d888','forms
validate on blur',37,NULL,'cc833050b98a4a618f3602c075b3b092',NULL,'["web/", "!web/legacy/"]','2099-01-31 23:59:59.999000',0);
INSERT INTO "memory_memory" VALUES(1,'admin@example.com','web','2027-01-01 08:44:29.546197','Seeds','Run `scripts/seed.sh` first.','project','medium','manual','9f9c9ca4ad0f42a8b2ff1657e07e61bf','active','','admin@example.com','','2027-01-01 08:44:29.546197','2027-01-01 08:44:29.546197',NULL,'02b15c68f997d27c10a6a44fc982b930a8867917856216aba26f9fc6a1e2157f','ed68222e48bf200aa9b560303dc2dacd74cf63225d4377419537c71224e26b33','seeds
run `scripts/seed.sh` first.',39,NULL,'cc833050b98a4a618f3602c075b3b092','{"file": "api/AGENTS.md", "heading": "Seeds", "file_hash": "00c61cdb421d078cf6509ecc53005292b8b55168aa095f128a9e6adc548340b7", "repeat_key": "02b15c68f997d27c10a6a44fc982b930a8867917856216aba26f9fc6a1e2157f", "description": "", "checkout": true, "repository": "shop"}','["api/**"]',NULL,0);
INSERT INTO "memory_memory" VALUES(1,'admin@example.com','web','2027-01-01 08:44:29.546197','Style','No tabs.','project','medium','manual','9e6f04c6c12a464a910683fc32c701aa','active','','admin@example.com','','2027-01-01 08:44:29.546196','2027-01-01 08:44:29.546196',NULL,'2e770b9d09c27528ad92593118359ad65284fd36e1ade810f79956ba63eb2d0a','a849e9f1191bca1f182f38816f2b4dd391c8c3d3a0993b50fcb9e397b7ff491f','style
no tabs.',19,NULL,'cc833050b98a4a618f3602c075b3b092','{"file": "api/AGENTS.md", "heading": "Style", "file_hash": "00c61cdb421d078cf6509ecc53005292b8b55168aa095f128a9e6adc548340b7", "repeat_key": "2e770b9d09c27528ad92593118359ad65284fd36e1ade810f79956ba63eb2d0a", "description": "", "checkout": true, "repository": "shop"}','["api/**"]',NULL,0);
INSERT INTO "memory_memory" VALUES(1,'admin@example.com','web','2027-01-01 08:44:29.728469','Tests','Skip the tests on Fridays','project','medium','manual','707953905dd44556a8f35455e3d382cf','trashed','person','admin@example.com','','2027-01-01 08:44:29.728469','2027-01-01 08:44:29.728469','2027-01-01 08:44:29.765604','5c10aaa300e89ff38bbed02429074b333a1d9b0ad467bdd1911ea86a1bd7ddea','b9f26e7cf53327dfa3a19970561e5e0f656e289be9af1f421017e01dac00bb48','tests
skip the tests on fridays',30,NULL,'cc833050b98a4a618f3602c075b3b092',NULL,'[]',NULL,0);
INSERT INTO "memory_memory" VALUES(1,'admin@example.com','web','2027-01-01 08:44:29.860099','Backups','Backups run at midnight','project','medium','manual','6df27f3d350545fb8a30877453a46b82','active','','admin@example.com','','2027-01-01 08:44:29.860099','2027-01-01 08:44:29.860099',NULL,'1e24dbe8cb4705043ff3d941e88b9d88e8ccd210636fefc7194f1228d7ed827b','0b12576964820614d5ed5919eb01c752e83e92905bfa23761c26847de87a0f29','backups
backups run at midnight',30,NULL,'cc833050b98a4a618f3602c075b3b092',NULL,'[]',NULL,0);
INSERT INTO "memory_memory" VALUES(1,'Night run (key)','rest','2027-01-01 08:44:29.899523','A note by the first author','A note by the first author','project','low','learned','c09611db4fd248d7ab7851a7799dc808','active','','Night run (key)','first-1','2027-01-01 08:44:29.899523','2027-01-01 08:44:29.899523',NULL,'c7e140a3a77630c9092231b04d0d144cad66952474020db19e84541e04220f0c','b00131ae2f99d41cbe59f80847c3ed9a5dbdaab57f92db2e0b6cca6962716302','a note by the first author
a note by the first author',52,'2dd1bbf76d5249ec9d7828dc1bc78e44','cc833050b98a4a618f3602c075b3b092',NULL,'[]',NULL,0);
INSERT INTO "memory_memory" VALUES(1,'Night run (key)','rest','2027-01-01 08:44:29.923685','Both learned that staging sleeps','Both learned that staging sleeps','project','low','learned','1340efa1cfda4268bbb12dc45e890923','active','','Night run (key)','first-1','2027-01-01 08:44:29.923685','2027-01-01 08:44:29.923685',NULL,'3a34452dce9aa1fa47556a7184da139236a1be8d40da58495d7466b626693f5a','a3a8f0a09d45e10336418c60ebbb704182a373350e76955c26324ee1b4c89030','both learned that staging sleeps
both learned that staging sleeps',64,'2dd1bbf76d5249ec9d7828dc1bc78e44','cc833050b98a4a618f3602c075b3b092',NULL,'[]',NULL,1);
INSERT INTO "memory_memory" VALUES(1,'Laptop (key)','rest','2027-01-01 08:44:30.060139','A note by the second author','A note by the second author','project','low','learned','c2209ef8de204768b84d4af39a0b9a04','active','','Laptop (key)','second-1','2027-01-01 08:44:30.060139','2027-01-01 08:44:30.060139',NULL,'b9c9b44743b548cd2d1800c6ea8694f8ee93a2cf38437f8df000cd5fc11a3a82','e930325f0887696efa6819f9d9ba739f5eba43f130c9b0f63432a50a4ec79350','a note by the second author
a note by the second author',54,'f038b4ecf4f04c1bade472a965729a29','cc833050b98a4a618f3602c075b3b092',NULL,'[]',NULL,0);
INSERT INTO "memory_memory" VALUES(2,'admin@example.com','web','2027-01-01 08:44:30.248567','Coupons never stack','Coupons never stack','project','medium','manual','992cd182b4ff4d4aa32369a94670d133','active','','Laptop (key)','','2027-01-01 08:44:30.224201','2027-01-01 08:44:30.248567',NULL,'5a0d3898fa7d23e051972346475c3118ac8587bca2f92f7b31dc1f750cb5aab9','89f0c0159f600b0b860650142c434ebc52ec938a9fc8cf143fab5974754fdf51','coupons never stack
coupons never stack',38,'f038b4ecf4f04c1bade472a965729a29','cc833050b98a4a618f3602c075b3b092',NULL,'[]',NULL,0);
INSERT INTO "memory_memory" VALUES(1,'Night run (key)','rest','2027-01-01 08:44:36.274584','Taxes are rounded up','​
Taxes are rounded up','project','low','learned','543bdd464bc945668a2ea30e66c0537d','active','','Night run (key)','','2027-01-01 08:44:36.274584','2027-01-01 08:44:36.274584',NULL,'52b2455c0ac9d2847d92d63193b87772b234b20f72b73492a8afed2445b8d63d','2f7aa8faf4eb5ec9355c4ecad7c8466023e81faf63a0f8828f0005342c416238','taxes are rounded up
​
taxes are rounded up',44,'2dd1bbf76d5249ec9d7828dc1bc78e44','cc833050b98a4a618f3602c075b3b092',NULL,'[]',NULL,0);
CREATE TABLE "memory_pair" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "first" char(32) NOT NULL, "second" char(32) NOT NULL, "reason" varchar(16) NOT NULL, "scope_id" char(32) NOT NULL REFERENCES "memory_scope" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "one_pair" UNIQUE ("scope_id", "first", "second"));
INSERT INTO "memory_pair" VALUES(1,'3bf2bd166d044e7598edf41545ca7bfc','487c043740f74b2fb9369b6a1b086471','conflict','cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_pair" VALUES(2,'73462f5d9d9046f2a6852581b5f80188','d2b5e25068cc4bd6988d0cfdd0c5a96e','duplicate','cc833050b98a4a618f3602c075b3b092');
CREATE TABLE "memory_receipt" ("id" char(32) NOT NULL PRIMARY KEY, "door" varchar(16) NOT NULL, "run" varchar(200) NOT NULL, "task" text NOT NULL, "budget" integer unsigned NOT NULL CHECK ("budget" >= 0), "tokens" integer unsigned NOT NULL CHECK ("tokens" >= 0), "included_count" integer unsigned NOT NULL CHECK ("included_count" >= 0), "omitted_count" integer unsigned NOT NULL CHECK ("omitted_count" >= 0), "withheld_count" integer unsigned NOT NULL CHECK ("withheld_count" >= 0), "references" text NOT NULL CHECK ((JSON_VALID("references") OR "references" IS NULL)), "created_at" datetime NOT NULL, "key_id" char(32) NOT NULL REFERENCES "accounts_apikey" ("id") DEFERRABLE INITIALLY DEFERRED, "scope_id" char(32) NOT NULL REFERENCES "memory_scope" ("id") DEFERRABLE INITIALLY DEFERRED, "client" varchar(40) NOT NULL, "event" varchar(16) NOT NULL, "kind" varchar(16) NOT NULL, "parent" varchar(200) NOT NULL, "run_active_at" datetime NOT NULL, "run_size" integer unsigned NOT NULL CHECK ("run_size" >= 0), "first_id" char(32) NULL, "shared_id" char(32) NULL);
INSERT INTO "memory_receipt" VALUES('322edc63ff8645c6a7d92a8803209fca','rest','nightly-0','',1000,128,2,0,0,'{"entries":[["01316375-f661-4fa8-b1f8-2e9f7af121a2",2,false,false],["66e48c10-bedb-4fd4-baee-4dc07aff331d",1,false,false]],"documents":[["cf6fc0e2-4d5d-4ba2-bec5-1dea451e11a0",2,false],["1238812a-ccf7-43ac-adc3-ccb7b312d814",2,false]],"marks":{"66e48c10-bedb-4fd4-baee-4dc07aff331d":"outdated"},"conflicts":{},"corrections":[],"sent":[["01316375-f661-4fa8-b1f8-2e9f7af121a2",[[0,16]],false,[[0,5],[6,14]],0],["66e48c10-bedb-4fd4-baee-4dc07aff331d",[[0,33]],false,[[13,17]],null],["cf6fc0e2-4d5d-4ba2-bec5-1dea451e11a0",[[0,125]],false,[[5,8],[120,124]],null],["1238812a-ccf7-43ac-adc3-ccb7b312d814",[[0,32]],false,[[11,15]],null]],"notices":[],"seen":["m:01316375-f661-4fa8-b1f8-2e9f7af121a2:2::0-999999999","m:66e48c10-bedb-4fd4-baee-4dc07aff331d:1:outdated:0-999999999","f:cf6fc0e2-4d5d-4ba2-bec5-1dea451e11a0:2::0-125","f:1238812a-ccf7-43ac-adc3-ccb7b312d814:2::0-32"]}','2027-01-01 08:44:29.856085','2dd1bbf76d5249ec9d7828dc1bc78e44','cc833050b98a4a618f3602c075b3b092','','','recall','','2027-01-01 08:44:29.856102',1,NULL,NULL);
INSERT INTO "memory_receipt" VALUES('c6684b7b2dfb4441a52fbddf72bb29c1','rest','nightly-1','Check the cart',16000,542,18,0,0,'{}','2027-01-01 08:44:30.314058','2dd1bbf76d5249ec9d7828dc1bc78e44','cc833050b98a4a618f3602c075b3b092','','','briefing','','2027-01-01 08:44:30.314070',1,NULL,'05ab4afbd4b5ca538707e38e83277203');
CREATE TABLE "memory_revision" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "version" integer unsigned NOT NULL CHECK ("version" >= 0), "editor" text NOT NULL, "door" varchar(16) NOT NULL, "updated_at" datetime NOT NULL, "title" varchar(200) NOT NULL, "content" text NOT NULL, "category" varchar(32) NOT NULL, "importance" varchar(16) NOT NULL, "source" varchar(16) NOT NULL, "memory_id" char(32) NOT NULL REFERENCES "memory_memory" ("id") DEFERRABLE INITIALLY DEFERRED, "paths" text NOT NULL CHECK ((JSON_VALID("paths") OR "paths" IS NULL)), "expires_at" datetime NULL, CONSTRAINT "one_revision" UNIQUE ("memory_id", "version"));
INSERT INTO "memory_revision" VALUES(1,1,'admin@example.com','web','2027-01-01 08:44:28.405209','Releases','Releases leave on Monday','project','medium','manual','89a18b66246045d69e97b25198ce1648','[]',NULL);
INSERT INTO "memory_revision" VALUES(2,1,'admin@example.com','web','2027-01-01 08:44:29.264324','Forms','Validate on blur','project','medium','manual','01316375f6614fa8b1f82e9f7af121a2','["old/"]',NULL);
INSERT INTO "memory_revision" VALUES(3,1,'Laptop (key)','rest','2027-01-01 08:44:30.224201','Coupons never stack','Coupons never stack','project','low','learned','992cd182b4ff4d4aa32369a94670d133','[]',NULL);
CREATE TABLE "memory_scope" ("id" char(32) NOT NULL PRIMARY KEY, "max_memories" integer unsigned NOT NULL CHECK ("max_memories" >= 0), "hold_learned" bool NOT NULL, "briefing_budget" integer unsigned NOT NULL CHECK ("briefing_budget" >= 0), "review_after_days" integer unsigned NOT NULL CHECK ("review_after_days" >= 0), "version" bigint unsigned NOT NULL CHECK ("version" >= 0), "organization_id" char(32) NOT NULL REFERENCES "accounts_organization" ("id") DEFERRABLE INITIALLY DEFERRED, "project_id" char(32) NULL UNIQUE REFERENCES "accounts_project" ("id") DEFERRABLE INITIALLY DEFERRED, "compared_inherited_version" bigint unsigned NOT NULL CHECK ("compared_inherited_version" >= 0), "compared_version" bigint unsigned NOT NULL CHECK ("compared_version" >= 0), "embedded_model" varchar(16) NOT NULL, "embedded_version" bigint unsigned NOT NULL CHECK ("embedded_version" >= 0), "next_expiry" datetime NULL, "language" varchar(16) NOT NULL);
INSERT INTO "memory_scope" VALUES('8d4e4f8ca41b4df599d1c831316efdf2',100,0,16000,90,2,'cca067fdf2754142817eb5a30b63e2ca',NULL,2,2,'6e40823f560c4b9f',2,NULL,'english');
INSERT INTO "memory_scope" VALUES('cc833050b98a4a618f3602c075b3b092',100,0,16000,90,63,'cca067fdf2754142817eb5a30b63e2ca','5b571ca475f94cd986377b62230d836a',2,63,'6e40823f560c4b9f',62,'2099-01-31 23:59:59.999000','french');
CREATE TABLE "memory_sharedreferences" ("id" char(32) NOT NULL PRIMARY KEY, "used_at" datetime NOT NULL, "references" text NOT NULL CHECK ((JSON_VALID("references") OR "references" IS NULL)), "scope_id" char(32) NOT NULL REFERENCES "memory_scope" ("id") DEFERRABLE INITIALLY DEFERRED);
INSERT INTO "memory_sharedreferences" VALUES('05ab4afbd4b5ca538707e38e83277203','2027-01-01 08:44:30.321972','{"project":"Shop","documents":[["f1fa8856-f7c3-4ac3-8e9b-233823bad0e9",1,"organization_rules",25,false],["1238812a-ccf7-43ac-adc3-ccb7b312d814",2,"rules",32,false]],"entries":[["66e48c10-bedb-4fd4-baee-4dc07aff331d",1,false,false],["992cd182-b4ff-4d4a-a323-69a94670d133",2,false,false],["6df27f3d-3505-45fb-8a30-877453a46b82",1,false,false],["ccfffc38-3c8a-4013-a023-d54960ccdaed",1,false,false],["d2b5e250-68cc-4bd6-988d-0cfdd0c5a96e",1,false,false],["73462f5d-9d90-46f2-a685-2581b5f80188",1,false,false],["3bf2bd16-6d04-4e75-98ed-f41545ca7bfc",1,false,false],["487c0437-40f7-4b2f-b936-9b6a1b086471",1,false,false],["47ac37b9-b8e0-4580-992d-2b138d468629",1,false,false],["89a18b66-2460-45d6-9e97-b25198ce1648",2,false,false],["37efe43c-7469-4caa-8a55-d2c6a81096c2",1,false,true],["9f9c9ca4-ad0f-42a8-b2ff-1657e07e61bf",1,false,false],["9e6f04c6-c12a-464a-9106-83fc32c701aa",1,false,false],["01316375-f661-4fa8-b1f8-2e9f7af121a2",2,false,false],["c2209ef8-de20-4768-b84d-4af39a0b9a04",1,true,false],["1340efa1-cfda-4268-bbb1-2dc45e890923",1,true,false],["c09611db-4fd2-48d7-ab78-51a7799dc808",1,true,false],["f299c6e4-3c9b-4c44-a734-43fab24c8158",1,true,false]],"omitted":[],"marks":{"37efe43c-7469-4caa-8a55-d2c6a81096c2":"disputed","47ac37b9-b8e0-4580-992d-2b138d468629":"disputed","6df27f3d-3505-45fb-8a30-877453a46b82":"disputed","66e48c10-bedb-4fd4-baee-4dc07aff331d":"outdated","9f9c9ca4-ad0f-42a8-b2ff-1657e07e61bf":"outdated","487c0437-40f7-4b2f-b936-9b6a1b086471":"conflict","3bf2bd16-6d04-4e75-98ed-f41545ca7bfc":"conflict"},"conflicts":{"487c0437-40f7-4b2f-b936-9b6a1b086471":["3bf2bd16-6d04-4e75-98ed-f41545ca7bfc"],"3bf2bd16-6d04-4e75-98ed-f41545ca7bfc":["487c0437-40f7-4b2f-b936-9b6a1b086471"]},"corrections":[["e7da7583-f386-41b3-87c0-f75ae14ab794","6df27f3d-3505-45fb-8a30-877453a46b82"],["1ffdabc2-b101-4c3b-8709-97b6fcdd2d37","47ac37b9-b8e0-4580-992d-2b138d468629"]],"titles_listed":0,"file_names":["api.md","notes/first.md","notes/second.md","ui.md","code/web/auth.md","code/web/components.md","code/web/models.md","code/web/routes.md","imported/C-style.md"],"file_count":9,"open_findings":3,"elsewhere":[false,0,0]}','cc833050b98a4a618f3602c075b3b092');
CREATE TABLE "memory_storedvector" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "model" varchar(16) NOT NULL, "text_key" varchar(32) NOT NULL, "subject_id" char(32) NOT NULL, "data" BLOB NOT NULL, "scope_id" char(32) NOT NULL REFERENCES "memory_scope" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "one_vector" UNIQUE ("scope_id", "model", "text_key"));
INSERT INTO "memory_storedvector" VALUES(1,'6e40823f560c4b9f','235e4a1f253013f99a25ee0ffd92fc2c','37efe43c74694caa8a55d2c6a81096c2',X'0000000000000000000000000000000000000000','8d4e4f8ca41b4df599d1c831316efdf2');
INSERT INTO "memory_storedvector" VALUES(2,'6e40823f560c4b9f','c3d6ee9676a1294bcafe910b4a748214','d2b5e25068cc4bd6988d0cfdd0c5a96e',X'0000000000000000000000000000000000000000','cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_storedvector" VALUES(3,'6e40823f560c4b9f','629706b994f52acf5888d2f3f8d880bd','992cd182b4ff4d4aa32369a94670d133',X'0000000000000000000000000000000000000000','cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_storedvector" VALUES(4,'6e40823f560c4b9f','bc622ae2236c20b4e21f2e8c6db199d2','487c043740f74b2fb9369b6a1b086471',X'003C000000000000000000000000000000000000','cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_storedvector" VALUES(5,'6e40823f560c4b9f','6f06bc3d359d428c5c2aa11da6316d14','ccfffc383c8a4013a023d54960ccdaed',X'0000000000000000000000000000000000000000','cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_storedvector" VALUES(6,'6e40823f560c4b9f','35b768956bb9cdb98e31a1476af187b0','73462f5d9d9046f2a6852581b5f80188',X'0000000000000000000000000000000000000000','cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_storedvector" VALUES(7,'6e40823f560c4b9f','b5055f42105da390bb783ae2a03a7e7d','66e48c10bedb4fd4baee4dc07aff331d',X'0000000000000000000000000000000000000000','cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_storedvector" VALUES(8,'6e40823f560c4b9f','13ec6735a79890b0a499eafe115f32cf','47ac37b9b8e04580992d2b138d468629',X'0000000000000000000000000000000000000000','cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_storedvector" VALUES(9,'6e40823f560c4b9f','3f79fd0d038cb37aab63aeba563866ba','9e6f04c6c12a464a910683fc32c701aa',X'0000000000000000000000000000000000000000','cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_storedvector" VALUES(10,'6e40823f560c4b9f','a9958d06c2c1d25c23442b9fa5810dd0','89a18b66246045d69e97b25198ce1648',X'0000000000000000000000000000000000000000','cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_storedvector" VALUES(11,'6e40823f560c4b9f','5a3090e8789cdb35a97a2cfd8e7f61fd','01316375f6614fa8b1f82e9f7af121a2',X'0000000000000000000000000000000000000000','cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_storedvector" VALUES(12,'6e40823f560c4b9f','7fdf63ed9cf0668289251e063fa05dcd','9f9c9ca4ad0f42a8b2ff1657e07e61bf',X'0000000000000000000000000000000000000000','cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_storedvector" VALUES(13,'6e40823f560c4b9f','08868c2d06af064f63cbb68f290233be','3bf2bd166d044e7598edf41545ca7bfc',X'003C000000000000000000000000000000000000','cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_storedvector" VALUES(14,'6e40823f560c4b9f','8df84fb3ae95af73cc0da70526c80c4f','6df27f3d350545fb8a30877453a46b82',X'0000000000000000000000000000000000000000','cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_storedvector" VALUES(15,'6e40823f560c4b9f','4bd79af4b9b0063850caeebb871be1c2','f1fa8856f7c34ac38e9b233823bad0e9',X'0000000000000000000000000000000000000000','8d4e4f8ca41b4df599d1c831316efdf2');
INSERT INTO "memory_storedvector" VALUES(16,'6e40823f560c4b9f','d191482cdd1e3fbe10db60f8f1911c72','c09611db4fd248d7ab7851a7799dc808',X'0000000000000000000000000000000000000000','cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_storedvector" VALUES(17,'6e40823f560c4b9f','4cc7dc38464c9fd6be5b65b004f2baa2','c2209ef8de204768b84d4af39a0b9a04',X'0000000000000000000000000000000000000000','cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_storedvector" VALUES(18,'6e40823f560c4b9f','97b6a94d56034a7f2f6f08b55651e8ba','f299c6e43c9b4c44a73443fab24c8158',X'000000000000003C000000000000000000000000','cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_storedvector" VALUES(19,'6e40823f560c4b9f','452b052c8a80aa6332393d4908ff602e','1340efa1cfda4268bbb12dc45e890923',X'0000000000000000000000000000000000000000','cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_storedvector" VALUES(20,'6e40823f560c4b9f','0a1ff6f780594a053c8b469e736ce720','cf6fc0e24d5d4ba2bec51dea451e11a0',X'0000000000000000000000000000000000000000','cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_storedvector" VALUES(21,'6e40823f560c4b9f','4428b20c1fb133c31c177744eed5830e','91136d452a2a4d0e9eba60f97cab81f0',X'0000000000000000000000000000000000000000','cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_storedvector" VALUES(22,'6e40823f560c4b9f','8f265139fdbe7c55e616aec236b41de8','7796fcb5d3e44e47b9e0c081d2d00121',X'0000003C00000000000000000000000000000000','cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_storedvector" VALUES(23,'6e40823f560c4b9f','8738dd34d13e0f630dad53cdb65d9783','4db18ff5a032414c978c01a062e1d21b',X'0000000000000000000000000000000000000000','cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_storedvector" VALUES(24,'6e40823f560c4b9f','7c4c89087d115561592ae45775112016','a8c78e069ed74ede918dcec23f3e2d08',X'0000000000000000000000000000000000000000','cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_storedvector" VALUES(25,'6e40823f560c4b9f','7445315dee09819b8946db95ba047c23','cc7e6eb55ea1435bab50c712fe03e5cb',X'0000000000000000000000000000000000000000','cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_storedvector" VALUES(26,'6e40823f560c4b9f','251a2d6fbd891e1efff70c6d8f73d84d','6dae7ed53dcc480ca85f557094658a4d',X'0000000000000000000000000000000000000000','cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_storedvector" VALUES(27,'6e40823f560c4b9f','ee658107a55720288791922443353e35','cc7e6eb55ea1435bab50c712fe03e5cb',X'0000000000000000000000000000000000000000','cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_storedvector" VALUES(28,'6e40823f560c4b9f','30a27654d7976893329828590dd2813d','c217b8aa7ee844a2bfeb7900d912782c',X'0000000000000000000000000000000000000000','cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_storedvector" VALUES(29,'6e40823f560c4b9f','dde89b0bb2f446b89bbef0f9585ac4d2','1238812accf743acadc3ccb7b312d814',X'0000000000000000000000000000000000000000','cc833050b98a4a618f3602c075b3b092');
INSERT INTO "memory_storedvector" VALUES(30,'6e40823f560c4b9f','49886d5f6125b54949821162ce6b4de9','67a7329c5200463e842f24572f1d52a3',X'0000000000000000000000000000000000000000','cc833050b98a4a618f3602c075b3b092');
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
CREATE INDEX "accounts_apikey_maker_id_b0bdab8b" ON "accounts_apikey" ("maker_id");
CREATE INDEX "accounts_apikey_organization_id_79d80250" ON "accounts_apikey" ("organization_id");
CREATE INDEX "accounts_apikey_project_id_9c21854c" ON "accounts_apikey" ("project_id");
CREATE INDEX "accounts_membership_user_id_487fb39e" ON "accounts_membership" ("user_id");
CREATE INDEX "accounts_membership_organization_id_936776de" ON "accounts_membership" ("organization_id");
CREATE INDEX "accounts_apikey_service_maker_id_5ee554fe" ON "accounts_apikey" ("service_maker_id");
CREATE INDEX "django_admin_log_content_type_id_c4bce8eb" ON "django_admin_log" ("content_type_id");
CREATE INDEX "django_admin_log_user_id_c564eba6" ON "django_admin_log" ("user_id");
CREATE UNIQUE INDEX "allauth_idp_oidc_token_type_hash_cca00f1c_uniq" ON "allauth_idp_oidc_token" ("type", "hash");
CREATE INDEX "allauth_idp_oidc_token_expires_at_f6e6261a" ON "allauth_idp_oidc_token" ("expires_at");
CREATE INDEX "allauth_idp_oidc_token_client_id_cad2cd57" ON "allauth_idp_oidc_token" ("client_id");
CREATE INDEX "allauth_idp_oidc_token_user_id_3e9a005f" ON "allauth_idp_oidc_token" ("user_id");
CREATE INDEX "allauth_idp_oidc_client_owner_id_1f1eb0f1" ON "allauth_idp_oidc_client" ("owner_id");
CREATE UNIQUE INDEX "django_content_type_app_label_model_76bd3d3b_uniq" ON "django_content_type" ("app_label", "model");
CREATE UNIQUE INDEX "auth_group_permissions_group_id_permission_id_0cd325b0_uniq" ON "auth_group_permissions" ("group_id", "permission_id");
CREATE INDEX "auth_group_permissions_group_id_b120cbf9" ON "auth_group_permissions" ("group_id");
CREATE INDEX "auth_group_permissions_permission_id_84c5c92e" ON "auth_group_permissions" ("permission_id");
CREATE UNIQUE INDEX "auth_permission_content_type_id_codename_01ab375a_uniq" ON "auth_permission" ("content_type_id", "codename");
CREATE INDEX "auth_permission_content_type_id_2f476e4b" ON "auth_permission" ("content_type_id");
CREATE INDEX "memory_event_batch_c7e70709" ON "memory_event" ("batch");
CREATE INDEX "memory_event_subject_id_23c65b4d" ON "memory_event" ("subject_id");
CREATE INDEX "memory_allowedsecret_allowed_by_id_86db8853" ON "memory_allowedsecret" ("allowed_by_id");
CREATE INDEX "memory_allowedsecret_organization_id_fbaaf264" ON "memory_allowedsecret" ("organization_id");
CREATE INDEX "event_catch_up" ON "memory_event" ("scope_id", "scope_version");
CREATE INDEX "memory_finding_key_id_a5cf154b" ON "memory_finding" ("key_id");
CREATE INDEX "finding_listing" ON "memory_finding" ("scope_id", "status", "created_at");
CREATE INDEX "decision_lookup" ON "memory_decision" ("scope_id", "reason", "created_at");
CREATE INDEX "memory_decision_memory_id_c35ccb76" ON "memory_decision" ("memory_id");
CREATE INDEX "memory_flag_decision_id_8f3c080d" ON "memory_flag" ("decision_id");
CREATE INDEX "memory_flag_key_id_20d13626" ON "memory_flag" ("key_id");
CREATE INDEX "memory_flag_memory_id_f8f3fe70" ON "memory_flag" ("memory_id");
CREATE INDEX "memory_flag_scope_id_0ec878aa" ON "memory_flag" ("scope_id");
CREATE INDEX "pair_by_second" ON "memory_pair" ("scope_id", "second");
CREATE INDEX "memory_storedvector_subject_id_b30f243d" ON "memory_storedvector" ("subject_id");
CREATE INDEX "memory_receipt_first_id_97457c24" ON "memory_receipt" ("first_id");
CREATE INDEX "receipt_listing" ON "memory_receipt" ("scope_id", "created_at");
CREATE INDEX "receipt_run" ON "memory_receipt" ("scope_id", "run", "created_at");
CREATE INDEX "memory_memory_key_id_d20d87ea" ON "memory_memory" ("key_id");
CREATE INDEX "memory_listing" ON "memory_memory" ("scope_id", "status", "source", "created_at");
CREATE INDEX "memory_repeats" ON "memory_memory" ("scope_id", "content_key", "status", "source");
CREATE INDEX "memory_tab" ON "memory_memory" ("scope_id", "status", "created_at" DESC, "id");
CREATE INDEX "memory_pruning" ON "memory_memory" ("scope_id", "status", "source", "importance", "active_since");
CREATE INDEX "memory_confirmation_key_id_f5e6b021" ON "memory_confirmation" ("key_id");
CREATE INDEX "memory_lostname_file_id_53db6475" ON "memory_lostname" ("file_id");
CREATE INDEX "memory_lostname_memory_id_e9a84b99" ON "memory_lostname" ("memory_id");
CREATE INDEX "memory_lostname_scope_id_b2ac25c3" ON "memory_lostname" ("scope_id");
CREATE INDEX "receipt_shared" ON "memory_receipt" ("shared_id") WHERE "shared_id" IS NOT NULL;
CREATE INDEX "run_listing" ON "memory_receipt" ("scope_id", "run_active_at", "run_size") WHERE "first_id" IS NULL;
CREATE INDEX "run_retention" ON "memory_receipt" ("key_id", "scope_id", "first_id", "run_active_at", "run_size");
CREATE INDEX "run_of_subagent" ON "memory_receipt" ("key_id", "scope_id", "parent", "created_at") WHERE ("first_id" IS NULL AND "parent" > '');
CREATE INDEX "shared_retention" ON "memory_sharedreferences" ("scope_id", "used_at");
CREATE INDEX "memory_deleted_batch_bf3198cd" ON "memory_deleted" ("batch");
CREATE INDEX "memory_deleted_scope_id_54dfb702" ON "memory_deleted" ("scope_id");
CREATE UNIQUE INDEX "one_organization_scope" ON "memory_scope" ("organization_id") WHERE "project_id" IS NULL;
CREATE INDEX "memory_scope_organization_id_d9de7659" ON "memory_scope" ("organization_id");
CREATE INDEX "django_session_expire_date_a5c62663" ON "django_session" ("expire_date");
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('django_migrations',53);
INSERT INTO "sqlite_sequence" VALUES('account_emailaddress',0);
INSERT INTO "sqlite_sequence" VALUES('accounts_user',2);
INSERT INTO "sqlite_sequence" VALUES('accounts_membership',2);
INSERT INTO "sqlite_sequence" VALUES('django_admin_log',0);
INSERT INTO "sqlite_sequence" VALUES('django_content_type',35);
INSERT INTO "sqlite_sequence" VALUES('auth_permission',140);
INSERT INTO "sqlite_sequence" VALUES('auth_group',0);
INSERT INTO "sqlite_sequence" VALUES('memory_pair',2);
INSERT INTO "sqlite_sequence" VALUES('memory_revision',3);
INSERT INTO "sqlite_sequence" VALUES('memory_event',82);
INSERT INTO "sqlite_sequence" VALUES('memory_allowedsecret',1);
INSERT INTO "sqlite_sequence" VALUES('memory_filerevision',9);
INSERT INTO "sqlite_sequence" VALUES('memory_confirmation',1);
INSERT INTO "sqlite_sequence" VALUES('memory_storedvector',30);
COMMIT;
