-- AlterTable
ALTER TABLE "workspace"."cards" ADD COLUMN     "assignee_id" UUID,
ADD COLUMN     "checklist" JSONB NOT NULL,
ADD COLUMN     "labels" TEXT[],
ADD COLUMN     "number" INTEGER NOT NULL,
ADD COLUMN     "priority" TEXT,
ADD COLUMN     "start_on" DATE;

-- AlterTable
ALTER TABLE "workspace"."columns" ADD COLUMN     "is_done" BOOLEAN NOT NULL;

-- AlterTable
ALTER TABLE "workspace"."projects" ADD COLUMN     "archived" BOOLEAN NOT NULL,
ADD COLUMN     "due_on" DATE,
ADD COLUMN     "key" TEXT NOT NULL,
ADD COLUMN     "stage" TEXT NOT NULL,
ADD COLUMN     "start_on" DATE;

-- CreateTable
CREATE TABLE "workspace"."project_keys" (
    "team_id" UUID NOT NULL,
    "key" TEXT NOT NULL,
    "project_id" UUID NOT NULL,

    CONSTRAINT "project_keys_pkey" PRIMARY KEY ("team_id","key")
);

-- CreateTable
CREATE TABLE "workspace"."card_counters" (
    "project_id" UUID NOT NULL,
    "last" INTEGER NOT NULL,

    CONSTRAINT "card_counters_pkey" PRIMARY KEY ("project_id")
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

-- CreateIndex
CREATE INDEX "comments_project_id_idx" ON "workspace"."comments"("project_id");

-- CreateIndex
CREATE INDEX "comments_card_id_id_idx" ON "workspace"."comments"("card_id", "id");

-- CreateIndex
CREATE UNIQUE INDEX "cards_project_id_number_key" ON "workspace"."cards"("project_id", "number");

-- AddForeignKey
ALTER TABLE "workspace"."card_counters" ADD CONSTRAINT "card_counters_project_id_fkey" FOREIGN KEY ("project_id") REFERENCES "workspace"."projects"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "workspace"."comments" ADD CONSTRAINT "comments_card_id_fkey" FOREIGN KEY ("card_id") REFERENCES "workspace"."cards"("id") ON DELETE CASCADE ON UPDATE CASCADE;
