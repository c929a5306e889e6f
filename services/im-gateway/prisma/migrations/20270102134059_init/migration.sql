-- CreateTable
CREATE TABLE "im_gateway"."channels" (
    "id" UUID NOT NULL,
    "team_id" UUID NOT NULL,
    "kind" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "enabled" BOOLEAN NOT NULL DEFAULT true,
    "settings" JSONB NOT NULL,
    "secrets" JSONB NOT NULL,
    "trusted" BOOLEAN NOT NULL,
    "revision" INTEGER NOT NULL DEFAULT 0,
    "cursor" TEXT,
    "holder" UUID,
    "lease_until" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "state" TEXT NOT NULL DEFAULT 'CONNECTING',
    "bot_name" TEXT,
    "last_error" TEXT,
    "last_error_at" TIMESTAMPTZ(3),
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "channels_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "im_gateway"."chats" (
    "id" UUID NOT NULL,
    "channel_id" UUID NOT NULL,
    "platform_id" TEXT NOT NULL,
    "is_group" BOOLEAN NOT NULL,
    "name" TEXT,
    "label" TEXT,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "chats_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "im_gateway"."accounts" (
    "id" UUID NOT NULL,
    "channel_id" UUID NOT NULL,
    "sender_id" TEXT NOT NULL,
    "user_id" UUID NOT NULL,
    "name" TEXT,
    "direct_chat_id" UUID,
    "gets_reminders" BOOLEAN NOT NULL DEFAULT false,
    "language" TEXT,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "accounts_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "im_gateway"."link_codes" (
    "team_id" UUID NOT NULL,
    "user_id" UUID NOT NULL,
    "hash" TEXT NOT NULL,
    "expires_at" TIMESTAMPTZ(3) NOT NULL,
    "arrival_id" UUID,

    CONSTRAINT "link_codes_pkey" PRIMARY KEY ("team_id","user_id")
);

-- CreateTable
CREATE TABLE "im_gateway"."arrivals" (
    "id" UUID NOT NULL,
    "seq" BIGSERIAL NOT NULL,
    "chat_id" UUID NOT NULL,
    "event" TEXT,
    "progress" TEXT,
    "failures" INTEGER NOT NULL DEFAULT 0,
    "reply_to" TEXT,
    "sends" INTEGER NOT NULL DEFAULT 0,
    "received_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "arrivals_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "im_gateway"."follows" (
    "run_id" UUID NOT NULL,
    "chat_id" UUID NOT NULL,
    "user_id" UUID NOT NULL,
    "conversation_id" UUID NOT NULL,
    "language" TEXT NOT NULL,
    "arrival_id" UUID NOT NULL,
    "told" INTEGER NOT NULL DEFAULT 0,
    "offer" TEXT,
    "active" BOOLEAN NOT NULL DEFAULT true,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "follows_pkey" PRIMARY KEY ("run_id")
);

-- CreateTable
CREATE TABLE "im_gateway"."deliveries" (
    "id" UUID NOT NULL,
    "seq" BIGSERIAL NOT NULL,
    "chat_id" UUID NOT NULL,
    "user_id" UUID,
    "kind" TEXT NOT NULL,
    "about_id" UUID,
    "arrival_id" UUID,
    "content" TEXT,
    "state" TEXT NOT NULL DEFAULT 'QUEUED',
    "error" TEXT,
    "attempts" INTEGER NOT NULL DEFAULT 0,
    "reply_id" UUID,
    "reply_sequence" INTEGER,
    "due_at" TIMESTAMPTZ(3),
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "sent_at" TIMESTAMPTZ(3),

    CONSTRAINT "deliveries_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "channels_team_id_idx" ON "im_gateway"."channels"("team_id");

-- CreateIndex
CREATE INDEX "chats_channel_id_idx" ON "im_gateway"."chats"("channel_id");

-- CreateIndex
CREATE INDEX "accounts_user_id_idx" ON "im_gateway"."accounts"("user_id");

-- CreateIndex
CREATE UNIQUE INDEX "accounts_channel_id_sender_id_key" ON "im_gateway"."accounts"("channel_id", "sender_id");

-- CreateIndex
CREATE UNIQUE INDEX "link_codes_hash_key" ON "im_gateway"."link_codes"("hash");

-- CreateIndex
CREATE INDEX "arrivals_waiting" ON "im_gateway"."arrivals"("chat_id", "seq") WHERE (event IS NOT NULL);

-- CreateIndex
CREATE INDEX "arrivals_chat_id_received_at_idx" ON "im_gateway"."arrivals"("chat_id", "received_at");

-- CreateIndex
CREATE INDEX "follows_active" ON "im_gateway"."follows"("chat_id") WHERE (active);

-- CreateIndex
CREATE INDEX "deliveries_unsent" ON "im_gateway"."deliveries"("chat_id", "seq") WHERE (content IS NOT NULL);

-- CreateIndex
CREATE INDEX "deliveries_chat_id_seq_idx" ON "im_gateway"."deliveries"("chat_id", "seq");

-- CreateIndex
CREATE INDEX "deliveries_about_id_idx" ON "im_gateway"."deliveries"("about_id");

-- AddForeignKey
ALTER TABLE "im_gateway"."chats" ADD CONSTRAINT "chats_channel_id_fkey" FOREIGN KEY ("channel_id") REFERENCES "im_gateway"."channels"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "im_gateway"."accounts" ADD CONSTRAINT "accounts_channel_id_fkey" FOREIGN KEY ("channel_id") REFERENCES "im_gateway"."channels"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "im_gateway"."arrivals" ADD CONSTRAINT "arrivals_chat_id_fkey" FOREIGN KEY ("chat_id") REFERENCES "im_gateway"."chats"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "im_gateway"."follows" ADD CONSTRAINT "follows_chat_id_fkey" FOREIGN KEY ("chat_id") REFERENCES "im_gateway"."chats"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "im_gateway"."deliveries" ADD CONSTRAINT "deliveries_chat_id_fkey" FOREIGN KEY ("chat_id") REFERENCES "im_gateway"."chats"("id") ON DELETE CASCADE ON UPDATE CASCADE;
