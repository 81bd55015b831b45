-- Frozen. Takes the tables from version 1 to 2; migration.rs then fills the new columns of `games`.
-- The functions run as the owner, so that a writer needs no rights beyond those of version 1.

ALTER TABLE amerikaner.store
    ADD order_id bigint NOT NULL DEFAULT 0,
    ADD clocks_restarted numeric(20) NOT NULL DEFAULT 0;

-- No default, so a program that knows only version 1 cannot store an entry.
ALTER TABLE amerikaner.entries ADD place bigint, ADD step bigint;
UPDATE amerikaner.entries SET place = game, step = revision;
ALTER TABLE amerikaner.entries ALTER place SET NOT NULL, ALTER step SET NOT NULL;
CREATE UNIQUE INDEX one_entry_per_place ON amerikaner.entries (place, step);

-- With a larger cache, a session could hand out a place below one that is settled.
CREATE SEQUENCE amerikaner.places MINVALUE 0 MAXVALUE 281474976710655 CACHE 1;
SELECT setval('amerikaner.places', greatest(max(place), 0)) FROM amerikaner.entries;

CREATE FUNCTION amerikaner.last_place() RETURNS bigint
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
AS 'SELECT last_value - (NOT is_called)::integer FROM amerikaner.places';

-- order.rs says why the lock comes first.
CREATE FUNCTION amerikaner.next_place() RETURNS bigint
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
AS $$ BEGIN
    PERFORM pg_advisory_xact_lock_shared(
        x'4146000000000000'::bigint + last_value - (NOT is_called)::integer
    ) FROM amerikaner.places;
    RETURN nextval('amerikaner.places');
END $$;
GRANT EXECUTE ON FUNCTION amerikaner.last_place, amerikaner.next_place TO PUBLIC;

-- A time is any unsigned 64-bit number, which bigint cannot hold.
ALTER TABLE amerikaner.games
    ADD turn smallint,
    ADD created numeric(20),
    ADD began numeric(20),
    ADD moved numeric(20),
    ADD former_players text,
    ADD names bytea NOT NULL DEFAULT '';
CREATE INDEX games_by_time ON amerikaner.games (status, coalesce(began, 0), id);
CREATE INDEX games_by_group_and_time
    ON amerikaner.games (duplicate_group, status, coalesce(began, 0), id)
    WHERE duplicate_group IS NOT NULL;

CREATE TABLE amerikaner.players (
    game bigint NOT NULL,
    name bytea NOT NULL,
    status text COLLATE "C" NOT NULL,
    began numeric(20) NOT NULL,
    id text COLLATE "C" NOT NULL,
    PRIMARY KEY (game, name)
);
CREATE INDEX players_by_id ON amerikaner.players (name, status, id);
CREATE INDEX players_by_time ON amerikaner.players (name, status, began, id);

CREATE FUNCTION amerikaner.list_players() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
AS $$ BEGIN
    IF TG_OP <> 'INSERT' THEN
        DELETE FROM amerikaner.players WHERE game = OLD.number;
    END IF;
    IF length(NEW.names) > 0 THEN
        INSERT INTO amerikaner.players
        SELECT NEW.number, substr(NEW.names, start, 8), NEW.status, coalesce(NEW.began, 0), NEW.id
        FROM generate_series(1, length(NEW.names), 8) AS start;
    END IF;
    RETURN NULL;
END $$;
REVOKE EXECUTE ON FUNCTION amerikaner.list_players FROM PUBLIC;
CREATE TRIGGER list_players AFTER INSERT OR DELETE ON amerikaner.games
    FOR EACH ROW EXECUTE FUNCTION amerikaner.list_players();
CREATE TRIGGER relist_players AFTER UPDATE ON amerikaner.games FOR EACH ROW
    WHEN (OLD.status <> NEW.status OR OLD.names <> NEW.names OR OLD.began IS DISTINCT FROM NEW.began)
    EXECUTE FUNCTION amerikaner.list_players();

-- Whoever may read `games` may read `players`.
DO $$ DECLARE reader text; BEGIN
    FOR reader IN
        SELECT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END
        FROM pg_class, aclexplode(relacl)
        WHERE oid = 'amerikaner.games'::regclass AND privilege_type = 'SELECT'
    LOOP
        EXECUTE 'GRANT SELECT ON amerikaner.players TO ' || reader;
    END LOOP;
END $$;

CREATE INDEX records_by_kind ON amerikaner.records (substr(record, 1, 1), number);
