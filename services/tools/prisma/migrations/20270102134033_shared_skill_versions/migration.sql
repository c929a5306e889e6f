-- AlterTable
ALTER TABLE "tools"."skill_versions" ADD COLUMN     "shared" BOOLEAN NOT NULL DEFAULT false;
