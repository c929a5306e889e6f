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

-- CreateIndex
CREATE INDEX "notes_team_id_updated_at_id_idx" ON "workspace"."notes"("team_id", "updated_at", "id");

-- CreateIndex
CREATE INDEX "notes_parent_id_idx" ON "workspace"."notes"("parent_id");

-- AddForeignKey
ALTER TABLE "workspace"."notes" ADD CONSTRAINT "notes_parent_id_fkey" FOREIGN KEY ("parent_id") REFERENCES "workspace"."notes"("id") ON DELETE NO ACTION ON UPDATE CASCADE;
