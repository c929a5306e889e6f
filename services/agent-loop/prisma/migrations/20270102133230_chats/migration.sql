-- AlterTable
ALTER TABLE "agent_loop"."conversations" ADD COLUMN     "fresh_seq" INTEGER NOT NULL DEFAULT 0,
ADD COLUMN     "is_group" BOOLEAN NOT NULL DEFAULT false,
ADD COLUMN     "platform" TEXT;

-- AlterTable
ALTER TABLE "agent_loop"."runs" ADD COLUMN     "fresh_seq" INTEGER NOT NULL DEFAULT 0,
ADD COLUMN     "group_project_ids" UUID[] DEFAULT ARRAY[]::UUID[],
ADD COLUMN     "in_group" BOOLEAN NOT NULL DEFAULT false;

-- CreateTable
CREATE TABLE "agent_loop"."chats" (
    "id" UUID NOT NULL,
    "team_id" UUID NOT NULL,
    "conversation_id" UUID,
    "agent_id" UUID,
    "project_ids" UUID[] DEFAULT ARRAY[]::UUID[],

    CONSTRAINT "chats_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE UNIQUE INDEX "chats_conversation_id_key" ON "agent_loop"."chats"("conversation_id");

-- AddForeignKey
ALTER TABLE "agent_loop"."chats" ADD CONSTRAINT "chats_conversation_id_fkey" FOREIGN KEY ("conversation_id") REFERENCES "agent_loop"."conversations"("id") ON DELETE SET NULL ON UPDATE CASCADE;
