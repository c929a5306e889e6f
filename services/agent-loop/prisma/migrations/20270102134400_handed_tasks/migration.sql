-- CreateTable
CREATE TABLE "agent_loop"."handed_tasks" (
    "message_id" UUID NOT NULL,
    "conversation_id" UUID NOT NULL,

    CONSTRAINT "handed_tasks_pkey" PRIMARY KEY ("message_id")
);

-- CreateIndex
CREATE INDEX "handed_tasks_conversation_id_idx" ON "agent_loop"."handed_tasks"("conversation_id");

-- AddForeignKey
ALTER TABLE "agent_loop"."handed_tasks" ADD CONSTRAINT "handed_tasks_conversation_id_fkey" FOREIGN KEY ("conversation_id") REFERENCES "agent_loop"."conversations"("id") ON DELETE CASCADE ON UPDATE CASCADE;
