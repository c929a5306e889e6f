-- CreateEnum
CREATE TYPE "memory"."memory_scope" AS ENUM ('PERSON', 'GROUP', 'PROJECT', 'TEAM');

-- CreateEnum
CREATE TYPE "memory"."memory_kind" AS ENUM ('PREFERENCE', 'FACT', 'AGREEMENT', 'PROGRESS');

-- CreateEnum
CREATE TYPE "memory"."memory_state" AS ENUM ('ACTIVE', 'UNCONFIRMED', 'RETIRED');

-- CreateEnum
CREATE TYPE "memory"."revision_cause" AS ENUM ('WRITTEN', 'SAVED', 'LEARNED');

-- CreateTable
CREATE TABLE "memory"."memories" (
    "id" UUID NOT NULL,
    "team_id" UUID NOT NULL,
    "short_id" TEXT NOT NULL,
    "scope" "memory"."memory_scope" NOT NULL,
    "scope_id" UUID NOT NULL,
    "pinned" BOOLEAN NOT NULL DEFAULT false,
    "version" INTEGER NOT NULL,
    "state" "memory"."memory_state",
    "content" TEXT NOT NULL,
    "kind" "memory"."memory_kind" NOT NULL,
    "scene" TEXT NOT NULL,
    "confidence" DOUBLE PRECISION NOT NULL,
    "updated_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "memories_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "memory"."revisions" (
    "memory_id" UUID NOT NULL,
    "version" INTEGER NOT NULL,
    "state" "memory"."memory_state" NOT NULL,
    "content" TEXT NOT NULL,
    "kind" "memory"."memory_kind" NOT NULL,
    "scene" TEXT NOT NULL,
    "confidence" DOUBLE PRECISION NOT NULL,
    "cause" "memory"."revision_cause" NOT NULL,
    "user_id" UUID NOT NULL,
    "run_id" UUID,
    "conversation_id" UUID,
    "message_id" UUID,
    "key" TEXT,
    "undone" BOOLEAN NOT NULL DEFAULT false,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "revisions_pkey" PRIMARY KEY ("memory_id","version")
);

-- CreateTable
CREATE TABLE "memory"."lessons" (
    "run_id" UUID NOT NULL,
    "team_id" UUID NOT NULL,
    "reflected" BOOLEAN NOT NULL DEFAULT false,
    "undone" BOOLEAN NOT NULL DEFAULT false,

    CONSTRAINT "lessons_pkey" PRIMARY KEY ("run_id")
);

-- CreateTable
CREATE TABLE "memory"."opt_outs" (
    "team_id" UUID NOT NULL,
    "subject_id" UUID NOT NULL,

    CONSTRAINT "opt_outs_pkey" PRIMARY KEY ("team_id","subject_id")
);

-- CreateIndex
CREATE INDEX "memories_team_id_scope_scope_id_idx" ON "memory"."memories"("team_id", "scope", "scope_id");

-- CreateIndex
CREATE UNIQUE INDEX "memories_team_id_short_id_key" ON "memory"."memories"("team_id", "short_id");

-- CreateIndex
CREATE UNIQUE INDEX "revisions_key_key" ON "memory"."revisions"("key");

-- CreateIndex
CREATE INDEX "revisions_run_id_idx" ON "memory"."revisions"("run_id");

-- AddForeignKey
ALTER TABLE "memory"."revisions" ADD CONSTRAINT "revisions_memory_id_fkey" FOREIGN KEY ("memory_id") REFERENCES "memory"."memories"("id") ON DELETE CASCADE ON UPDATE CASCADE;
