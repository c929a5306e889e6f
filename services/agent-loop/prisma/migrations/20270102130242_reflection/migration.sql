-- AlterTable
ALTER TABLE "agent_loop"."runs" ADD COLUMN     "reflect_at" TIMESTAMPTZ(3),
ADD COLUMN     "reflect_failures" INTEGER NOT NULL DEFAULT 0;

-- CreateIndex
CREATE INDEX "runs_to_reflect_on" ON "agent_loop"."runs"("reflect_at") WHERE (reflect_at IS NOT NULL);
