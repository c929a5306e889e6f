-- CreateEnum
CREATE TYPE "workspace"."card_run_status" AS ENUM ('PENDING', 'JOINED', 'WORKING', 'WAITING', 'DONE', 'FAILED', 'STOPPED');

-- AlterTable
ALTER TABLE "workspace"."memberships" ADD COLUMN     "last_visit_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
ADD COLUMN     "visited_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP;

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
CREATE INDEX "schedules_team_id_user_id_id_idx" ON "workspace"."schedules"("team_id", "user_id", "id");

-- CreateIndex
CREATE INDEX "schedules_next_at_idx" ON "workspace"."schedules"("next_at");

-- CreateIndex
CREATE INDEX "firings_schedule_id_id_idx" ON "workspace"."firings"("schedule_id", "id");

-- CreateIndex
CREATE INDEX "firings_pending" ON "workspace"."firings"("id") WHERE (outcome = 'PENDING'::text);

-- AddForeignKey
ALTER TABLE "workspace"."schedules" ADD CONSTRAINT "schedules_team_id_user_id_fkey" FOREIGN KEY ("team_id", "user_id") REFERENCES "workspace"."memberships"("team_id", "user_id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "workspace"."firings" ADD CONSTRAINT "firings_schedule_id_fkey" FOREIGN KEY ("schedule_id") REFERENCES "workspace"."schedules"("id") ON DELETE CASCADE ON UPDATE CASCADE;
