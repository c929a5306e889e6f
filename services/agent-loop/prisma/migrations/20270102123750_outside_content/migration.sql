-- CreateTable
CREATE TABLE "agent_loop"."exposures" (
    "conversation_id" UUID NOT NULL,
    "run_id" UUID NOT NULL,
    "round" INTEGER NOT NULL,

    CONSTRAINT "exposures_pkey" PRIMARY KEY ("conversation_id")
);

-- CreateTable
CREATE TABLE "agent_loop"."named_urls" (
    "conversation_id" UUID NOT NULL,
    "digest" TEXT NOT NULL,

    CONSTRAINT "named_urls_pkey" PRIMARY KEY ("conversation_id","digest")
);

-- AddForeignKey
ALTER TABLE "agent_loop"."exposures" ADD CONSTRAINT "exposures_conversation_id_fkey" FOREIGN KEY ("conversation_id") REFERENCES "agent_loop"."conversations"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "agent_loop"."named_urls" ADD CONSTRAINT "named_urls_conversation_id_fkey" FOREIGN KEY ("conversation_id") REFERENCES "agent_loop"."conversations"("id") ON DELETE CASCADE ON UPDATE CASCADE;
