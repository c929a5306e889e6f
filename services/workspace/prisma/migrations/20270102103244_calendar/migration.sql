-- CreateTable
CREATE TABLE "workspace"."calendars" (
    "id" UUID NOT NULL,
    "team_id" UUID NOT NULL,
    "owner_id" UUID NOT NULL,
    "name" TEXT NOT NULL,
    "color" TEXT NOT NULL,
    "visibility" "workspace"."visibility" NOT NULL,
    "imported" BOOLEAN NOT NULL,
    "version" INTEGER NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "deleted_at" TIMESTAMPTZ(3),

    CONSTRAINT "calendars_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "workspace"."events" (
    "id" UUID NOT NULL,
    "calendar_id" UUID NOT NULL,
    "uid" TEXT NOT NULL,
    "title" TEXT NOT NULL,
    "description" TEXT NOT NULL,
    "location" TEXT NOT NULL,
    "busy" BOOLEAN NOT NULL,
    "start" TEXT NOT NULL,
    "duration" JSONB NOT NULL,
    "time_zone" TEXT NOT NULL,
    "zone_rules" JSONB,
    "rule" TEXT,
    "extras" JSONB NOT NULL,
    "exceptions" JSONB NOT NULL,
    "organiser_id" UUID NOT NULL,
    "attendee_ids" UUID[],
    "replies" JSONB NOT NULL,
    "guests" JSONB NOT NULL,
    "reminder_minutes" INTEGER,
    "imported_version" INTEGER,
    "by_agent" BOOLEAN NOT NULL,
    "last_start" DOUBLE PRECISION,
    "reach_from" DOUBLE PRECISION NOT NULL,
    "reach_to" DOUBLE PRECISION,
    "remind_at" TIMESTAMPTZ(3),
    "version" INTEGER NOT NULL,
    "deleted_at" TIMESTAMPTZ(3),

    CONSTRAINT "events_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "workspace"."calendar_feeds" (
    "calendar_id" UUID NOT NULL,
    "team_id" UUID NOT NULL,
    "user_id" UUID NOT NULL,
    "hash" TEXT NOT NULL,

    CONSTRAINT "calendar_feeds_pkey" PRIMARY KEY ("calendar_id","user_id")
);

-- CreateIndex
CREATE INDEX "calendars_team_id_idx" ON "workspace"."calendars"("team_id");

-- CreateIndex
CREATE INDEX "events_calendar_id_reach_to_idx" ON "workspace"."events"("calendar_id", "reach_to");

-- CreateIndex
CREATE INDEX "events_calendar_id_uid_idx" ON "workspace"."events"("calendar_id", "uid");

-- CreateIndex
CREATE INDEX "events_remind_at_idx" ON "workspace"."events"("remind_at");

-- CreateIndex
CREATE UNIQUE INDEX "calendar_feeds_hash_key" ON "workspace"."calendar_feeds"("hash");

-- AddForeignKey
ALTER TABLE "workspace"."events" ADD CONSTRAINT "events_calendar_id_fkey" FOREIGN KEY ("calendar_id") REFERENCES "workspace"."calendars"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "workspace"."calendar_feeds" ADD CONSTRAINT "calendar_feeds_calendar_id_fkey" FOREIGN KEY ("calendar_id") REFERENCES "workspace"."calendars"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "workspace"."calendar_feeds" ADD CONSTRAINT "calendar_feeds_team_id_user_id_fkey" FOREIGN KEY ("team_id", "user_id") REFERENCES "workspace"."memberships"("team_id", "user_id") ON DELETE CASCADE ON UPDATE CASCADE;
