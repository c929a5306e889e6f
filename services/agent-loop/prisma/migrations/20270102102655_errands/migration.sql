-- AlterTable
ALTER TABLE "agent_loop"."runs" ADD COLUMN     "project_id" UUID,
ADD COLUMN     "question" JSONB,
ADD COLUMN     "report_at" TIMESTAMPTZ(3),
ADD COLUMN     "schedule_id" UUID,
ADD COLUMN     "team_wide" BOOLEAN NOT NULL DEFAULT false;

-- CreateIndex
CREATE INDEX "runs_on_cards" ON "agent_loop"."runs"("team_id", "project_id") WHERE (project_id IS NOT NULL);

-- CreateIndex
CREATE INDEX "runs_to_report" ON "agent_loop"."runs"("report_at") WHERE (report_at IS NOT NULL);
