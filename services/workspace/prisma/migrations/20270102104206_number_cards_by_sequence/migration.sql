-- DropForeignKey
ALTER TABLE "workspace"."card_counters" DROP CONSTRAINT "card_counters_project_id_fkey";

-- DropTable
DROP TABLE "workspace"."card_counters";
