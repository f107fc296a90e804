-- {rowid} and {clustered} are filled in for each database. Users' text is BYTEA, which takes any bytes and sorts alike
-- everywhere.

-- One row, which every change to objects or members locks first.
CREATE TABLE totals (
    stored_bytes BIGINT NOT NULL,
    last_id      BIGINT NOT NULL
);
INSERT INTO totals VALUES (0, 0);

-- An object lives as long as it is a member of some set.
CREATE TABLE objects (
    id     {rowid} PRIMARY KEY,
    prefix BIGINT NOT NULL, -- of the digest: its index is a third the size of one on the whole
    digest BYTEA  NOT NULL,
    size   BIGINT NOT NULL,
    head   BYTEA  NOT NULL  -- the first MiB
);
CREATE INDEX objects_by_prefix ON objects (prefix);

CREATE TABLE chunks (
    object_id BIGINT NOT NULL REFERENCES objects (id) ON DELETE CASCADE,
    start     BIGINT NOT NULL,
    data      BYTEA  NOT NULL,
    PRIMARY KEY (object_id, start)
);

-- A set is a corpus (its id), the objects that were stored by themselves (0), or what a job holds (minus its number).
CREATE TABLE members (
    set_id    BIGINT NOT NULL,
    name      BYTEA  NOT NULL,
    label     BYTEA  NOT NULL,
    digest    BYTEA  NOT NULL,
    size      BIGINT NOT NULL,
    object_id BIGINT NOT NULL REFERENCES objects (id),
    batch_id  BIGINT NOT NULL, -- shows an import a name that it has already written
    PRIMARY KEY (set_id, name)
) {clustered};
CREATE INDEX members_by_object ON members (object_id);

CREATE TABLE corpora (
    id       {rowid} PRIMARY KEY,
    name     BYTEA  NOT NULL UNIQUE,
    revision TEXT   NOT NULL,
    objects  BIGINT NOT NULL,
    bytes    BIGINT NOT NULL
);

-- Times are Unix milliseconds.
CREATE TABLE jobs (
    number          {rowid} PRIMARY KEY,
    id              TEXT   NOT NULL UNIQUE,
    kind            TEXT   NOT NULL,
    format          TEXT   NOT NULL,
    idempotency_key BYTEA  UNIQUE,
    fingerprint     BYTEA  NOT NULL,
    created_at      BIGINT NOT NULL,
    keep_for        BIGINT NOT NULL,
    state           TEXT   NOT NULL,
    version         TEXT   NOT NULL,
    generation      BIGINT NOT NULL,
    total           BIGINT NOT NULL,
    queued          BIGINT NOT NULL,
    done            BIGINT NOT NULL,
    bundles         BIGINT NOT NULL,
    changed_at      BIGINT NOT NULL,
    expires_at      BIGINT NOT NULL,
    error_code      TEXT   NOT NULL,
    error_detail    BYTEA  NOT NULL
);
CREATE INDEX jobs_by_state ON jobs (state, number);
CREATE INDEX jobs_by_expiry ON jobs (expires_at);

CREATE TABLE outputs (
    job        BIGINT NOT NULL REFERENCES jobs (number) ON DELETE CASCADE,
    first_tile BIGINT NOT NULL,
    data       BYTEA  NOT NULL,
    PRIMARY KEY (job, first_tile)
);
