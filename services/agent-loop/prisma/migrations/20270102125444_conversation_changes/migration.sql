-- CreateTable
CREATE TABLE "agent_loop"."conversation_changes" (
    "seq" BIGSERIAL NOT NULL,
    "team_id" UUID NOT NULL,
    "conversation_id" UUID NOT NULL,
    "whole" BOOLEAN NOT NULL,

    CONSTRAINT "conversation_changes_pkey" PRIMARY KEY ("seq")
);

-- Written by hand from here on: Prisma's schema cannot hold triggers.
CREATE FUNCTION agent_loop.log_conversation() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO agent_loop.conversation_changes (team_id, conversation_id, whole)
  VALUES (OLD.team_id, OLD.id, TG_ARGV[0]::boolean);
  RETURN NULL;
END $$;

CREATE TRIGGER messages_added AFTER UPDATE OF last_seq ON agent_loop.conversations FOR EACH ROW
  WHEN (OLD.last_seq <> NEW.last_seq) EXECUTE FUNCTION agent_loop.log_conversation('false');
CREATE TRIGGER renamed AFTER UPDATE OF title ON agent_loop.conversations FOR EACH ROW
  WHEN (OLD.title <> NEW.title AND OLD.last_seq > 0) EXECUTE FUNCTION agent_loop.log_conversation('true');
CREATE TRIGGER deleted AFTER DELETE ON agent_loop.conversations FOR EACH ROW
  EXECUTE FUNCTION agent_loop.log_conversation('true');

CREATE FUNCTION agent_loop.log_contents() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO agent_loop.conversation_changes (team_id, conversation_id, whole)
  SELECT team_id, id, true FROM agent_loop.conversations
  WHERE id = coalesce(NEW.conversation_id, OLD.conversation_id) AND last_seq > 0;
  RETURN NULL;
END $$;

CREATE TRIGGER changed AFTER INSERT OR DELETE ON agent_loop.members FOR EACH ROW
  EXECUTE FUNCTION agent_loop.log_contents();
CREATE TRIGGER changed AFTER UPDATE OF text, on_branch, author_id, author_name OR DELETE
  ON agent_loop.messages FOR EACH ROW EXECUTE FUNCTION agent_loop.log_contents();
