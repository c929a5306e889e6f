-- AlterTable
ALTER TABLE "memory"."search_teams" ADD COLUMN     "followed_since" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP;
