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

-- AddForeignKey
ALTER TABLE "workspace"."notifications" ADD CONSTRAINT "notifications_team_id_user_id_fkey" FOREIGN KEY ("team_id", "user_id") REFERENCES "workspace"."memberships"("team_id", "user_id") ON DELETE CASCADE ON UPDATE CASCADE;
