-- Sets that are deleted, or that a job no longer needs, and whose rows are still to be swept up.
CREATE TABLE garbage (
    set_id {rowid} PRIMARY KEY
);

-- The processes that work on jobs in a shared database, and when each last said that it lives.
CREATE TABLE workers (
    id      TEXT   PRIMARY KEY,
    cores   BIGINT NOT NULL,
    seen_at BIGINT NOT NULL
);

-- Imports that were sent with an idempotency key, and were either stored or cancelled.
CREATE TABLE imports (
    idempotency_key BYTEA   PRIMARY KEY,
    stored          BOOLEAN NOT NULL,
    expires_at      BIGINT  NOT NULL
);
CREATE INDEX imports_by_expiry ON imports (expires_at);

-- The Go type Job says what each of these means.
ALTER TABLE jobs ADD COLUMN description   BYTEA   NOT NULL DEFAULT '';
ALTER TABLE jobs ADD COLUMN by_reader     BOOLEAN NOT NULL DEFAULT false;
ALTER TABLE jobs ADD COLUMN charged_bytes BIGINT  NOT NULL DEFAULT 0;
ALTER TABLE jobs ADD COLUMN keeps_outputs BOOLEAN NOT NULL DEFAULT false;
ALTER TABLE jobs ADD COLUMN crashes       BIGINT  NOT NULL DEFAULT 0;
ALTER TABLE jobs ADD COLUMN trial         BIGINT  NOT NULL DEFAULT 0;

-- Trying to compress the outputs would take most of the time that the database spends on a matrix.
{postgres} ALTER TABLE outputs ALTER COLUMN data SET STORAGE EXTERNAL;

-- The default compression would take most of the time of storing a large object. Not every PostgreSQL has LZ4.
{postgres} DO $$ BEGIN
{postgres}     EXECUTE 'ALTER TABLE objects ALTER COLUMN head SET COMPRESSION lz4';
{postgres}     EXECUTE 'ALTER TABLE chunks ALTER COLUMN data SET COMPRESSION lz4';
{postgres} EXCEPTION WHEN feature_not_supported OR syntax_error THEN NULL;
{postgres} END $$;

-- Format 1 marked a read token's job in its id.
UPDATE jobs SET by_reader = true WHERE id LIKE 'r-%';

-- No worker of format 1 can start on this data, so an unfinished job need not wait for one.
UPDATE jobs SET changed_at = 0 WHERE state IN ('queued', 'running');
