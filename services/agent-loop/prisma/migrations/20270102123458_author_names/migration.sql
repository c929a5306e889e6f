-- AlterTable
ALTER TABLE "agent_loop"."messages" ADD COLUMN     "author_name" TEXT;
