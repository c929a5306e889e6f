-- AlterTable
ALTER TABLE "agent_loop"."runs" ADD COLUMN     "undo_seq" INTEGER,
ADD COLUMN     "undone" BOOLEAN NOT NULL DEFAULT false;
