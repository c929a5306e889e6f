-- CreateEnum
CREATE TYPE "workspace"."visibility" AS ENUM ('TEAM', 'PRIVATE');

-- CreateEnum
CREATE TYPE "workspace"."card_run_status" AS ENUM ('PENDING', 'JOINED', 'WORKING', 'WAITING', 'DONE', 'FAILED', 'STOPPED');

-- CreateEnum
CREATE TYPE "workspace"."import_status" AS ENUM ('RUNNING', 'DONE', 'FAILED', 'CANCELLED');

-- CreateEnum
CREATE TYPE "workspace"."model_scope" AS ENUM ('DEPLOYMENT', 'TEAM', 'PERSON');

-- CreateEnum
CREATE TYPE "workspace"."model_purpose" AS ENUM ('ORDINARY', 'QUICK', 'LONG');

-- CreateEnum
CREATE TYPE "workspace"."role" AS ENUM ('OWNER', 'ADMIN', 'MEMBER', 'VIEWER');

-- CreateEnum
CREATE TYPE "workspace"."token_kind" AS ENUM ('SESSION', 'PERSONAL', 'AGENT');

-- CreateTable
CREATE TABLE "workspace"."projects" (
    "id" UUID NOT NULL,
    "team_id" UUID NOT NULL,
    "name" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "stage" TEXT NOT NULL,
    "start_on" DATE,
    "due_on" DATE,
    "archived" BOOLEAN NOT NULL,
    "visibility" "workspace"."visibility" NOT NULL,
    "member_ids" UUID[],
    "version" INTEGER NOT NULL,
    "deleted_at" TIMESTAMPTZ(3),

    CONSTRAINT "projects_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "workspace"."project_keys" (
    "team_id" UUID NOT NULL,
    "key" TEXT NOT NULL,
    "project_id" UUID NOT NULL,

    CONSTRAINT "project_keys_pkey" PRIMARY KEY ("team_id","key")
);

-- CreateTable
CREATE TABLE "workspace"."columns" (
    "id" UUID NOT NULL,
    "project_id" UUID NOT NULL,
    "name" TEXT NOT NULL,
    "is_done" BOOLEAN NOT NULL,
    "position" BYTEA NOT NULL,
    "version" INTEGER NOT NULL,
    "deleted_at" TIMESTAMPTZ(3),

    CONSTRAINT "columns_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "workspace"."cards" (
    "id" UUID NOT NULL,
    "project_id" UUID NOT NULL,
    "column_id" UUID NOT NULL,
    "number" INTEGER NOT NULL,
    "title" TEXT NOT NULL,
    "description" TEXT NOT NULL,
    "assignee_id" UUID,
    "labels" TEXT[],
    "priority" TEXT,
    "checklist" JSONB NOT NULL,
    "start_on" DATE,
    "due_on" DATE,
    "position" BYTEA NOT NULL,
    "version" INTEGER NOT NULL,
    "changed_by_run_id" UUID,
    "updated_at" TIMESTAMPTZ(3) NOT NULL,
    "deleted_at" TIMESTAMPTZ(3),

    CONSTRAINT "cards_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "workspace"."comments" (
    "id" UUID NOT NULL,
    "project_id" UUID NOT NULL,
    "card_id" UUID NOT NULL,
    "user_id" UUID NOT NULL,
    "agent_id" UUID,
    "run_id" UUID,
    "body" TEXT NOT NULL,
    "mentioned_user_ids" UUID[],
    "mentioned_agent_ids" UUID[],
    "version" INTEGER NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL,
    "deleted_at" TIMESTAMPTZ(3),

    CONSTRAINT "comments_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "workspace"."calendars" (
    "id" UUID NOT NULL,
    "team_id" UUID NOT NULL,
    "owner_id" UUID NOT NULL,
    "name" TEXT NOT NULL,
    "color" TEXT NOT NULL,
    "visibility" "workspace"."visibility" NOT NULL,
    "imported" BOOLEAN NOT NULL,
    "version" INTEGER NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "deleted_at" TIMESTAMPTZ(3),

    CONSTRAINT "calendars_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "workspace"."events" (
    "id" UUID NOT NULL,
    "calendar_id" UUID NOT NULL,
    "uid" TEXT NOT NULL,
    "title" TEXT NOT NULL,
    "description" TEXT NOT NULL,
    "location" TEXT NOT NULL,
    "busy" BOOLEAN NOT NULL,
    "start" TEXT NOT NULL,
    "duration" JSONB NOT NULL,
    "time_zone" TEXT NOT NULL,
    "zone_rules" JSONB,
    "rule" TEXT,
    "extras" JSONB NOT NULL,
    "exceptions" JSONB NOT NULL,
    "organiser_id" UUID NOT NULL,
    "attendee_ids" UUID[],
    "replies" JSONB NOT NULL,
    "guests" JSONB NOT NULL,
    "reminder_minutes" INTEGER,
    "imported_version" INTEGER,
    "split_from_id" UUID,
    "by_agent" BOOLEAN NOT NULL,
    "last_start" DOUBLE PRECISION,
    "reach_from" DOUBLE PRECISION NOT NULL,
    "reach_to" DOUBLE PRECISION,
    "remind_at" TIMESTAMPTZ(3),
    "version" INTEGER NOT NULL,
    "deleted_at" TIMESTAMPTZ(3),

    CONSTRAINT "events_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "workspace"."calendar_feeds" (
    "calendar_id" UUID NOT NULL,
    "team_id" UUID NOT NULL,
    "user_id" UUID NOT NULL,
    "hash" TEXT NOT NULL,

    CONSTRAINT "calendar_feeds_pkey" PRIMARY KEY ("calendar_id","user_id")
);

-- CreateTable
CREATE TABLE "workspace"."canvases" (
    "id" UUID NOT NULL,
    "team_id" UUID NOT NULL,
    "author_id" UUID NOT NULL,
    "owner_id" UUID,
    "project_id" UUID,
    "name" TEXT NOT NULL,
    "extra" TEXT NOT NULL,
    "version" INTEGER NOT NULL,
    "deleted_at" TIMESTAMPTZ(3),

    CONSTRAINT "canvases_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "workspace"."canvas_nodes" (
    "id" UUID NOT NULL,
    "canvas_id" UUID NOT NULL,
    "key" TEXT NOT NULL,
    "type" TEXT NOT NULL,
    "text" TEXT NOT NULL,
    "item_id" UUID,
    "color" TEXT,
    "x" DOUBLE PRECISION NOT NULL,
    "y" DOUBLE PRECISION NOT NULL,
    "width" DOUBLE PRECISION NOT NULL,
    "height" DOUBLE PRECISION NOT NULL,
    "layer" INTEGER NOT NULL,
    "extra" TEXT NOT NULL,
    "version" INTEGER NOT NULL,
    "deleted_at" TIMESTAMPTZ(3),

    CONSTRAINT "canvas_nodes_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "workspace"."canvas_edges" (
    "id" UUID NOT NULL,
    "canvas_id" UUID NOT NULL,
    "key" TEXT NOT NULL,
    "from_id" UUID NOT NULL,
    "to_id" UUID NOT NULL,
    "label" TEXT NOT NULL,
    "color" TEXT,
    "from_side" TEXT,
    "to_side" TEXT,
    "from_end" TEXT,
    "to_end" TEXT,
    "layer" INTEGER NOT NULL,
    "extra" TEXT NOT NULL,
    "version" INTEGER NOT NULL,
    "deleted_at" TIMESTAMPTZ(3),

    CONSTRAINT "canvas_edges_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "workspace"."card_runs" (
    "id" UUID NOT NULL,
    "change_seq" BIGINT NOT NULL,
    "team_id" UUID NOT NULL,
    "user_id" UUID NOT NULL,
    "channel" TEXT NOT NULL,
    "project_id" UUID NOT NULL,
    "card_id" UUID NOT NULL,
    "agent_id" UUID NOT NULL,
    "comment_id" UUID,
    "root_cause_id" UUID NOT NULL,
    "hop" INTEGER NOT NULL,
    "reader_ids" UUID[],
    "status" "workspace"."card_run_status" NOT NULL,
    "started" BOOLEAN NOT NULL DEFAULT false,
    "asks" BOOLEAN NOT NULL DEFAULT false,
    "problem" TEXT,

    CONSTRAINT "card_runs_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "workspace"."changes" (
    "id" UUID NOT NULL,
    "seq" BIGSERIAL NOT NULL,
    "team_id" UUID NOT NULL,
    "user_id" UUID NOT NULL,
    "agent_id" UUID,
    "run_id" UUID,
    "root_cause_id" UUID,
    "tool_call_id" TEXT,
    "channel" TEXT NOT NULL,
    "entity_type" TEXT NOT NULL,
    "entity_id" UUID NOT NULL,
    "scope_id" UUID,
    "action" TEXT NOT NULL,
    "label" TEXT NOT NULL,
    "version" INTEGER NOT NULL,
    "fields" JSONB NOT NULL,
    "incidental" BOOLEAN NOT NULL DEFAULT false,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "published_at" TIMESTAMPTZ(3),

    CONSTRAINT "changes_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "workspace"."receipts" (
    "team_id" UUID NOT NULL,
    "key" TEXT NOT NULL,
    "request" TEXT NOT NULL,
    "output" JSON NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "receipts_pkey" PRIMARY KEY ("team_id","key")
);

-- CreateTable
CREATE TABLE "workspace"."run_gates" (
    "team_id" UUID NOT NULL,
    "run_id" UUID NOT NULL,
    "fence" INTEGER NOT NULL,
    "closed" BOOLEAN NOT NULL DEFAULT false,

    CONSTRAINT "run_gates_pkey" PRIMARY KEY ("team_id","run_id")
);

-- CreateTable
CREATE TABLE "workspace"."item_references" (
    "from_id" UUID NOT NULL,
    "to_id" UUID NOT NULL,

    CONSTRAINT "item_references_pkey" PRIMARY KEY ("from_id","to_id")
);

-- CreateTable
CREATE TABLE "workspace"."undos" (
    "id" UUID NOT NULL,
    "seq" BIGSERIAL NOT NULL,
    "team_id" UUID NOT NULL,
    "user_id" UUID NOT NULL,
    "subject" TEXT NOT NULL,
    "direction" TEXT NOT NULL,

    CONSTRAINT "undos_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "workspace"."links" (
    "id" UUID NOT NULL,
    "from_id" UUID NOT NULL,
    "to_id" UUID NOT NULL,
    "label" TEXT NOT NULL,
    "version" INTEGER NOT NULL,
    "deleted_at" TIMESTAMPTZ(3),

    CONSTRAINT "links_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "workspace"."files" (
    "id" UUID NOT NULL,
    "team_id" UUID NOT NULL,
    "owner_id" UUID,
    "project_id" UUID,
    "folder_id" UUID,
    "parent_id" UUID NOT NULL,
    "name" TEXT NOT NULL,
    "blob_key" UUID NOT NULL,
    "version" INTEGER NOT NULL DEFAULT 1,
    "updated_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "deleted_at" TIMESTAMPTZ(3),

    CONSTRAINT "files_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "workspace"."folders" (
    "id" UUID NOT NULL,
    "team_id" UUID NOT NULL,
    "owner_id" UUID,
    "project_id" UUID,
    "folder_id" UUID,
    "parent_id" UUID NOT NULL,
    "name" TEXT NOT NULL,
    "version" INTEGER NOT NULL DEFAULT 1,
    "updated_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "deleted_at" TIMESTAMPTZ(3),

    CONSTRAINT "folders_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "workspace"."file_readers" (
    "file_id" UUID NOT NULL,
    "user_id" UUID NOT NULL,

    CONSTRAINT "file_readers_pkey" PRIMARY KEY ("file_id","user_id")
);

-- CreateTable
CREATE TABLE "workspace"."file_versions" (
    "file_id" UUID NOT NULL,
    "number" INTEGER NOT NULL,
    "blob_key" UUID NOT NULL,
    "user_id" UUID NOT NULL,
    "run_id" UUID,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "file_versions_pkey" PRIMARY KEY ("file_id","number")
);

-- CreateTable
CREATE TABLE "workspace"."attachments" (
    "id" UUID NOT NULL,
    "item_id" UUID NOT NULL,
    "file_id" UUID NOT NULL,
    "version" INTEGER NOT NULL DEFAULT 1,
    "deleted_at" TIMESTAMPTZ(3),

    CONSTRAINT "attachments_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "workspace"."blobs" (
    "key" UUID NOT NULL,
    "team_id" UUID NOT NULL,
    "media_type" TEXT,
    "size_bytes" BIGINT NOT NULL DEFAULT 0,
    "touched_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "doomed" BOOLEAN NOT NULL DEFAULT false,
    "thumbnail" BYTEA,

    CONSTRAINT "blobs_pkey" PRIMARY KEY ("key")
);

-- CreateTable
CREATE TABLE "workspace"."blob_readings" (
    "blob_key" UUID NOT NULL,
    "problem" TEXT,
    "length" INTEGER NOT NULL,
    "truncated" BOOLEAN NOT NULL,
    "sheets" JSONB NOT NULL,
    "html" TEXT,
    "read_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "blob_readings_pkey" PRIMARY KEY ("blob_key")
);

-- CreateTable
CREATE TABLE "workspace"."blob_pages" (
    "blob_key" UUID NOT NULL,
    "start" INTEGER NOT NULL,
    "text" TEXT NOT NULL,

    CONSTRAINT "blob_pages_pkey" PRIMARY KEY ("blob_key","start")
);

-- CreateTable
CREATE TABLE "workspace"."storage_use" (
    "team_id" UUID NOT NULL,
    "used_bytes" BIGINT NOT NULL DEFAULT 0,

    CONSTRAINT "storage_use_pkey" PRIMARY KEY ("team_id")
);

-- CreateTable
CREATE TABLE "workspace"."imports" (
    "id" UUID NOT NULL,
    "team_id" UUID NOT NULL,
    "user_id" UUID NOT NULL,
    "actor" JSONB NOT NULL,
    "file_id" UUID NOT NULL,
    "file_name" TEXT NOT NULL,
    "status" "workspace"."import_status" NOT NULL DEFAULT 'RUNNING',
    "format" TEXT,
    "problem" TEXT,
    "done" INTEGER NOT NULL DEFAULT 0,
    "total" INTEGER,
    "created_ids" UUID[] DEFAULT ARRAY[]::UUID[],
    "skipped" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "skipped_count" INTEGER NOT NULL DEFAULT 0,
    "attempt" INTEGER NOT NULL DEFAULT 0,
    "lease_until" TIMESTAMPTZ(3),
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "imports_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "workspace"."notifications" (
    "id" UUID NOT NULL,
    "team_id" UUID NOT NULL,
    "user_id" UUID NOT NULL,
    "key" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "item_type" TEXT,
    "item_id" UUID,
    "title" TEXT NOT NULL,
    "text" TEXT NOT NULL,
    "at" TIMESTAMPTZ(3),
    "by_user_id" UUID,
    "by_agent_id" UUID,
    "run_id" UUID,
    "read" BOOLEAN NOT NULL DEFAULT false,
    "dismissed" BOOLEAN NOT NULL DEFAULT false,
    "announced" BOOLEAN NOT NULL DEFAULT false,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "notifications_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "workspace"."models" (
    "id" UUID NOT NULL,
    "scope" "workspace"."model_scope" NOT NULL,
    "owner_id" UUID NOT NULL,
    "provider" TEXT NOT NULL,
    "model" TEXT NOT NULL,
    "base_url" TEXT NOT NULL,
    "trusted" BOOLEAN NOT NULL,
    "sealed_key" TEXT,
    "settings" JSONB NOT NULL,

    CONSTRAINT "models_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "workspace"."model_routes" (
    "scope" "workspace"."model_scope" NOT NULL,
    "owner_id" UUID NOT NULL,
    "purpose" "workspace"."model_purpose" NOT NULL,
    "model_id" UUID NOT NULL,
    "fallback_id" UUID,

    CONSTRAINT "model_routes_pkey" PRIMARY KEY ("owner_id","purpose")
);

-- CreateTable
CREATE TABLE "workspace"."notes" (
    "id" UUID NOT NULL,
    "team_id" UUID NOT NULL,
    "user_id" UUID NOT NULL,
    "agent_id" UUID,
    "parent_id" UUID,
    "title" TEXT NOT NULL,
    "markdown" TEXT NOT NULL,
    "tags" TEXT[],
    "decision" TEXT,
    "visibility" "workspace"."visibility" NOT NULL,
    "version" INTEGER NOT NULL,
    "updated_at" TIMESTAMPTZ(3) NOT NULL,
    "deleted_at" TIMESTAMPTZ(3),

    CONSTRAINT "notes_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "workspace"."teams" (
    "id" UUID NOT NULL,
    "name" TEXT NOT NULL,

    CONSTRAINT "teams_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "workspace"."users" (
    "id" UUID NOT NULL,
    "email" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "password_hash" TEXT NOT NULL,
    "is_operator" BOOLEAN NOT NULL DEFAULT false,
    "locale" TEXT,
    "time_zone" TEXT,

    CONSTRAINT "users_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "workspace"."memberships" (
    "team_id" UUID NOT NULL,
    "user_id" UUID NOT NULL,
    "role" "workspace"."role" NOT NULL,
    "joined_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "signed_in_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "visited_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "last_visit_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "memberships_pkey" PRIMARY KEY ("team_id","user_id")
);

-- CreateTable
CREATE TABLE "workspace"."former_members" (
    "team_id" UUID NOT NULL,
    "user_id" UUID NOT NULL,

    CONSTRAINT "former_members_pkey" PRIMARY KEY ("user_id","team_id")
);

-- CreateTable
CREATE TABLE "workspace"."tokens" (
    "id" UUID NOT NULL,
    "hash" TEXT NOT NULL,
    "kind" "workspace"."token_kind" NOT NULL,
    "team_id" UUID NOT NULL,
    "user_id" UUID NOT NULL,
    "agent_id" UUID,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "expires_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "tokens_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "workspace"."invites" (
    "id" UUID NOT NULL,
    "hash" TEXT NOT NULL,
    "team_id" UUID NOT NULL,
    "invited_by" UUID NOT NULL,
    "email" TEXT NOT NULL,
    "role" "workspace"."role" NOT NULL,
    "expires_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "invites_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "workspace"."schedules" (
    "id" UUID NOT NULL,
    "team_id" UUID NOT NULL,
    "user_id" UUID NOT NULL,
    "title" TEXT NOT NULL,
    "prompt" TEXT NOT NULL,
    "timing" JSONB NOT NULL,
    "paused" BOOLEAN NOT NULL,
    "agent_id" UUID,
    "conversation_id" UUID,
    "follow_up" BOOLEAN NOT NULL,
    "next_at" TIMESTAMPTZ(3),
    "version" INTEGER NOT NULL,
    "deleted_at" TIMESTAMPTZ(3),

    CONSTRAINT "schedules_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "workspace"."firings" (
    "id" UUID NOT NULL,
    "schedule_id" UUID NOT NULL,
    "due_at" TIMESTAMPTZ(3) NOT NULL,
    "fired_at" TIMESTAMPTZ(3) NOT NULL,
    "missed" INTEGER NOT NULL,
    "manual" BOOLEAN NOT NULL,
    "outcome" TEXT NOT NULL,

    CONSTRAINT "firings_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "projects_team_id_id_idx" ON "workspace"."projects"("team_id", "id");

-- CreateIndex
CREATE INDEX "columns_project_id_position_id_idx" ON "workspace"."columns"("project_id", "position", "id");

-- CreateIndex
CREATE INDEX "cards_project_id_position_id_idx" ON "workspace"."cards"("project_id", "position", "id");

-- CreateIndex
CREATE INDEX "cards_column_id_position_id_idx" ON "workspace"."cards"("column_id", "position", "id");

-- CreateIndex
CREATE UNIQUE INDEX "cards_project_id_number_key" ON "workspace"."cards"("project_id", "number");

-- CreateIndex
CREATE INDEX "comments_project_id_idx" ON "workspace"."comments"("project_id");

-- CreateIndex
CREATE INDEX "comments_card_id_id_idx" ON "workspace"."comments"("card_id", "id");

-- CreateIndex
CREATE INDEX "calendars_team_id_idx" ON "workspace"."calendars"("team_id");

-- CreateIndex
CREATE INDEX "events_calendar_id_reach_to_idx" ON "workspace"."events"("calendar_id", "reach_to");

-- CreateIndex
CREATE INDEX "events_calendar_id_uid_idx" ON "workspace"."events"("calendar_id", "uid");

-- CreateIndex
CREATE INDEX "events_remind_at_idx" ON "workspace"."events"("remind_at");

-- CreateIndex
CREATE UNIQUE INDEX "calendar_feeds_hash_key" ON "workspace"."calendar_feeds"("hash");

-- CreateIndex
CREATE INDEX "canvases_team_id_name_id_idx" ON "workspace"."canvases"("team_id", "name", "id");

-- CreateIndex
CREATE INDEX "canvases_project_id_idx" ON "workspace"."canvases"("project_id");

-- CreateIndex
CREATE INDEX "canvas_nodes_canvas_id_layer_idx" ON "workspace"."canvas_nodes"("canvas_id", "layer");

-- CreateIndex
CREATE INDEX "canvas_edges_canvas_id_layer_idx" ON "workspace"."canvas_edges"("canvas_id", "layer");

-- CreateIndex
CREATE INDEX "canvas_edges_from_id_idx" ON "workspace"."canvas_edges"("from_id");

-- CreateIndex
CREATE INDEX "canvas_edges_to_id_idx" ON "workspace"."canvas_edges"("to_id");

-- CreateIndex
CREATE INDEX "card_runs_card_id_change_seq_idx" ON "workspace"."card_runs"("card_id", "change_seq");

-- CreateIndex
CREATE INDEX "card_runs_project_id_idx" ON "workspace"."card_runs"("project_id");

-- CreateIndex
CREATE INDEX "card_runs_root_cause_id_idx" ON "workspace"."card_runs"("root_cause_id");

-- CreateIndex
CREATE INDEX "card_runs_status_idx" ON "workspace"."card_runs"("status");

-- CreateIndex
CREATE UNIQUE INDEX "card_runs_change_seq_agent_id_key" ON "workspace"."card_runs"("change_seq", "agent_id");

-- CreateIndex
CREATE INDEX "changes_published_at_seq_idx" ON "workspace"."changes"("published_at", "seq");

-- CreateIndex
CREATE INDEX "changes_run_id_seq_idx" ON "workspace"."changes"("run_id", "seq");

-- CreateIndex
CREATE INDEX "changes_entity_id_seq_idx" ON "workspace"."changes"("entity_id", "seq");

-- CreateIndex
CREATE INDEX "changes_root_cause_id_idx" ON "workspace"."changes"("root_cause_id") WHERE (run_id IS NULL);

-- CreateIndex
CREATE INDEX "item_references_to_id_idx" ON "workspace"."item_references"("to_id");

-- CreateIndex
CREATE INDEX "undos_subject_seq_idx" ON "workspace"."undos"("subject", "seq");

-- CreateIndex
CREATE INDEX "links_to_id_idx" ON "workspace"."links"("to_id");

-- CreateIndex
CREATE UNIQUE INDEX "links_from_id_to_id_key" ON "workspace"."links"("from_id", "to_id");

-- CreateIndex
CREATE INDEX "files_team_id_parent_id_name_id_idx" ON "workspace"."files"("team_id", "parent_id", "name", "id");

-- CreateIndex
CREATE INDEX "files_folder_id_idx" ON "workspace"."files"("folder_id");

-- CreateIndex
CREATE INDEX "files_project_id_idx" ON "workspace"."files"("project_id");

-- CreateIndex
CREATE INDEX "folders_team_id_parent_id_name_id_idx" ON "workspace"."folders"("team_id", "parent_id", "name", "id");

-- CreateIndex
CREATE INDEX "folders_folder_id_idx" ON "workspace"."folders"("folder_id");

-- CreateIndex
CREATE INDEX "folders_project_id_idx" ON "workspace"."folders"("project_id");

-- CreateIndex
CREATE INDEX "file_versions_blob_key_idx" ON "workspace"."file_versions"("blob_key");

-- CreateIndex
CREATE INDEX "attachments_file_id_idx" ON "workspace"."attachments"("file_id");

-- CreateIndex
CREATE UNIQUE INDEX "attachments_item_id_file_id_key" ON "workspace"."attachments"("item_id", "file_id");

-- CreateIndex
CREATE INDEX "imports_status_created_at_idx" ON "workspace"."imports"("status", "created_at");

-- CreateIndex
CREATE INDEX "notifications_in_inbox" ON "workspace"."notifications"("team_id", "user_id", "id") WHERE (NOT dismissed);

-- CreateIndex
CREATE INDEX "notifications_to_announce" ON "workspace"."notifications"("id") WHERE (NOT announced);

-- CreateIndex
CREATE INDEX "notifications_run_id_idx" ON "workspace"."notifications"("run_id");

-- CreateIndex
CREATE INDEX "notifications_item_id_idx" ON "workspace"."notifications"("item_id");

-- CreateIndex
CREATE UNIQUE INDEX "notifications_team_id_user_id_key_key" ON "workspace"."notifications"("team_id", "user_id", "key");

-- CreateIndex
CREATE INDEX "models_owner_id_idx" ON "workspace"."models"("owner_id");

-- CreateIndex
CREATE INDEX "notes_team_id_updated_at_id_idx" ON "workspace"."notes"("team_id", "updated_at", "id");

-- CreateIndex
CREATE INDEX "notes_parent_id_idx" ON "workspace"."notes"("parent_id");

-- CreateIndex
CREATE UNIQUE INDEX "users_email_key" ON "workspace"."users"("email");

-- CreateIndex
CREATE INDEX "memberships_user_id_idx" ON "workspace"."memberships"("user_id");

-- CreateIndex
CREATE UNIQUE INDEX "tokens_hash_key" ON "workspace"."tokens"("hash");

-- CreateIndex
CREATE INDEX "tokens_user_id_team_id_idx" ON "workspace"."tokens"("user_id", "team_id");

-- CreateIndex
CREATE UNIQUE INDEX "invites_hash_key" ON "workspace"."invites"("hash");

-- CreateIndex
CREATE UNIQUE INDEX "invites_team_id_email_key" ON "workspace"."invites"("team_id", "email");

-- CreateIndex
CREATE INDEX "schedules_team_id_user_id_id_idx" ON "workspace"."schedules"("team_id", "user_id", "id");

-- CreateIndex
CREATE INDEX "schedules_next_at_idx" ON "workspace"."schedules"("next_at");

-- CreateIndex
CREATE INDEX "firings_schedule_id_id_idx" ON "workspace"."firings"("schedule_id", "id");

-- CreateIndex
CREATE INDEX "firings_pending" ON "workspace"."firings"("id") WHERE (outcome = 'PENDING'::text);

-- AddForeignKey
ALTER TABLE "workspace"."columns" ADD CONSTRAINT "columns_project_id_fkey" FOREIGN KEY ("project_id") REFERENCES "workspace"."projects"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "workspace"."cards" ADD CONSTRAINT "cards_project_id_fkey" FOREIGN KEY ("project_id") REFERENCES "workspace"."projects"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "workspace"."cards" ADD CONSTRAINT "cards_column_id_fkey" FOREIGN KEY ("column_id") REFERENCES "workspace"."columns"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "workspace"."comments" ADD CONSTRAINT "comments_card_id_fkey" FOREIGN KEY ("card_id") REFERENCES "workspace"."cards"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "workspace"."events" ADD CONSTRAINT "events_calendar_id_fkey" FOREIGN KEY ("calendar_id") REFERENCES "workspace"."calendars"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "workspace"."calendar_feeds" ADD CONSTRAINT "calendar_feeds_calendar_id_fkey" FOREIGN KEY ("calendar_id") REFERENCES "workspace"."calendars"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "workspace"."calendar_feeds" ADD CONSTRAINT "calendar_feeds_team_id_user_id_fkey" FOREIGN KEY ("team_id", "user_id") REFERENCES "workspace"."memberships"("team_id", "user_id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "workspace"."canvas_nodes" ADD CONSTRAINT "canvas_nodes_canvas_id_fkey" FOREIGN KEY ("canvas_id") REFERENCES "workspace"."canvases"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "workspace"."canvas_edges" ADD CONSTRAINT "canvas_edges_from_id_fkey" FOREIGN KEY ("from_id") REFERENCES "workspace"."canvas_nodes"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "workspace"."canvas_edges" ADD CONSTRAINT "canvas_edges_to_id_fkey" FOREIGN KEY ("to_id") REFERENCES "workspace"."canvas_nodes"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "workspace"."file_readers" ADD CONSTRAINT "file_readers_file_id_fkey" FOREIGN KEY ("file_id") REFERENCES "workspace"."files"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "workspace"."file_versions" ADD CONSTRAINT "file_versions_file_id_fkey" FOREIGN KEY ("file_id") REFERENCES "workspace"."files"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "workspace"."file_versions" ADD CONSTRAINT "file_versions_blob_key_fkey" FOREIGN KEY ("blob_key") REFERENCES "workspace"."blobs"("key") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "workspace"."attachments" ADD CONSTRAINT "attachments_file_id_fkey" FOREIGN KEY ("file_id") REFERENCES "workspace"."files"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "workspace"."blob_readings" ADD CONSTRAINT "blob_readings_blob_key_fkey" FOREIGN KEY ("blob_key") REFERENCES "workspace"."blobs"("key") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "workspace"."blob_pages" ADD CONSTRAINT "blob_pages_blob_key_fkey" FOREIGN KEY ("blob_key") REFERENCES "workspace"."blob_readings"("blob_key") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "workspace"."notifications" ADD CONSTRAINT "notifications_team_id_user_id_fkey" FOREIGN KEY ("team_id", "user_id") REFERENCES "workspace"."memberships"("team_id", "user_id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "workspace"."notes" ADD CONSTRAINT "notes_parent_id_fkey" FOREIGN KEY ("parent_id") REFERENCES "workspace"."notes"("id") ON DELETE NO ACTION ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "workspace"."memberships" ADD CONSTRAINT "memberships_team_id_fkey" FOREIGN KEY ("team_id") REFERENCES "workspace"."teams"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "workspace"."memberships" ADD CONSTRAINT "memberships_user_id_fkey" FOREIGN KEY ("user_id") REFERENCES "workspace"."users"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "workspace"."former_members" ADD CONSTRAINT "former_members_user_id_fkey" FOREIGN KEY ("user_id") REFERENCES "workspace"."users"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "workspace"."tokens" ADD CONSTRAINT "tokens_team_id_user_id_fkey" FOREIGN KEY ("team_id", "user_id") REFERENCES "workspace"."memberships"("team_id", "user_id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "workspace"."invites" ADD CONSTRAINT "invites_team_id_fkey" FOREIGN KEY ("team_id") REFERENCES "workspace"."teams"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "workspace"."invites" ADD CONSTRAINT "invites_team_id_invited_by_fkey" FOREIGN KEY ("team_id", "invited_by") REFERENCES "workspace"."memberships"("team_id", "user_id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "workspace"."schedules" ADD CONSTRAINT "schedules_team_id_user_id_fkey" FOREIGN KEY ("team_id", "user_id") REFERENCES "workspace"."memberships"("team_id", "user_id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "workspace"."firings" ADD CONSTRAINT "firings_schedule_id_fkey" FOREIGN KEY ("schedule_id") REFERENCES "workspace"."schedules"("id") ON DELETE CASCADE ON UPDATE CASCADE;
