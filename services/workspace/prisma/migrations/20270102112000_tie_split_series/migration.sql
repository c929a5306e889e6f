-- AlterTable
ALTER TABLE "workspace"."events" ADD COLUMN "split_from_id" UUID;
