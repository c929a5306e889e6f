-- CreateEnum
CREATE TYPE "workspace"."visibility" AS ENUM ('TEAM', 'PRIVATE');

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
    "visibility" "workspace"."visibility" NOT NULL,
    "member_ids" UUID[],
    "version" INTEGER NOT NULL,
    "deleted_at" TIMESTAMPTZ(3),

    CONSTRAINT "projects_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "workspace"."columns" (
    "id" UUID NOT NULL,
    "project_id" UUID NOT NULL,
    "name" TEXT NOT NULL,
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
    "title" TEXT NOT NULL,
    "description" TEXT NOT NULL,
    "due_on" DATE,
    "position" BYTEA NOT NULL,
    "version" INTEGER NOT NULL,
    "changed_by_run_id" UUID,
    "updated_at" TIMESTAMPTZ(3) NOT NULL,
    "deleted_at" TIMESTAMPTZ(3),

    CONSTRAINT "cards_pkey" PRIMARY KEY ("id")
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
CREATE TABLE "workspace"."files" (
    "id" UUID NOT NULL,
    "team_id" UUID NOT NULL,
    "uploaded_by" UUID NOT NULL,
    "name" TEXT NOT NULL,
    "media_type" TEXT NOT NULL,
    "size_bytes" BIGINT NOT NULL,
    "blob_key" TEXT NOT NULL,
    "version" INTEGER NOT NULL DEFAULT 1,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "deleted_at" TIMESTAMPTZ(3),

    CONSTRAINT "files_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "workspace"."file_readers" (
    "file_id" UUID NOT NULL,
    "user_id" UUID NOT NULL,

    CONSTRAINT "file_readers_pkey" PRIMARY KEY ("file_id","user_id")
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

-- CreateIndex
CREATE INDEX "projects_team_id_id_idx" ON "workspace"."projects"("team_id", "id");

-- CreateIndex
CREATE INDEX "columns_project_id_position_id_idx" ON "workspace"."columns"("project_id", "position", "id");

-- CreateIndex
CREATE INDEX "cards_project_id_position_id_idx" ON "workspace"."cards"("project_id", "position", "id");

-- CreateIndex
CREATE INDEX "cards_column_id_position_id_idx" ON "workspace"."cards"("column_id", "position", "id");

-- CreateIndex
CREATE INDEX "changes_published_at_seq_idx" ON "workspace"."changes"("published_at", "seq");

-- CreateIndex
CREATE INDEX "changes_run_id_seq_idx" ON "workspace"."changes"("run_id", "seq");

-- CreateIndex
CREATE UNIQUE INDEX "files_blob_key_key" ON "workspace"."files"("blob_key");

-- CreateIndex
CREATE INDEX "models_owner_id_idx" ON "workspace"."models"("owner_id");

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

-- AddForeignKey
ALTER TABLE "workspace"."columns" ADD CONSTRAINT "columns_project_id_fkey" FOREIGN KEY ("project_id") REFERENCES "workspace"."projects"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "workspace"."cards" ADD CONSTRAINT "cards_project_id_fkey" FOREIGN KEY ("project_id") REFERENCES "workspace"."projects"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "workspace"."cards" ADD CONSTRAINT "cards_column_id_fkey" FOREIGN KEY ("column_id") REFERENCES "workspace"."columns"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "workspace"."file_readers" ADD CONSTRAINT "file_readers_file_id_fkey" FOREIGN KEY ("file_id") REFERENCES "workspace"."files"("id") ON DELETE CASCADE ON UPDATE CASCADE;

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
