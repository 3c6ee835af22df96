//! PostgreSQL's schema, and how it comes to be.

use std::collections::BTreeSet;

use futures_util::future::join_all;
use sqlx::{AnyConnection, Connection};

use super::databases::CLUSTER;
use super::*;
use crate::store::Store;

/// A line for each column, key, foreign key, index, view and trigger.
const OF_SQLITE: &str = "
    WITH tables AS (SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE '%sqlx%')
    SELECT concat_ws(' ', 'column', t.name, c.cid, c.name, lower(c.type), c.\"notnull\", c.dflt_value)
        FROM tables t, pragma_table_info(t.name) c
    UNION ALL SELECT concat_ws(' ', 'index', t.name, i.\"unique\", i.partial,
            (SELECT string_agg(name, ',' ORDER BY seqno) FROM pragma_index_info(i.name)))
        FROM tables t, pragma_index_list(t.name) i
    UNION ALL SELECT concat_ws(' ', 'reference', t.name, k.\"from\", k.\"table\", k.\"to\",
            k.on_delete = 'CASCADE')
        FROM tables t, pragma_foreign_key_list(t.name) k
    UNION ALL SELECT concat_ws(' ', type, name) FROM sqlite_schema WHERE type IN ('view', 'trigger')";

/// Text is named by its collation unless that is SQLite's.
const OF_POSTGRES: &str = "
    WITH tables AS (SELECT oid, relname AS name FROM pg_class
        WHERE relkind = 'r' AND relnamespace = 'public'::regnamespace AND relname NOT LIKE '%sqlx%')
    SELECT concat_ws(' ', 'column', name,
            row_number() OVER (PARTITION BY name ORDER BY ordinal_position) - 1, column_name,
            CASE WHEN data_type = 'text' AND collation_name IS DISTINCT FROM 'C'
                THEN 'text in a locale' ELSE replace(data_type, 'bytea', 'blob') END,
            (is_nullable = 'NO')::int, replace(column_default, '::text', ''))
        FROM tables JOIN information_schema.columns ON table_name = name AND table_schema = 'public'
    UNION ALL SELECT concat_ws(' ', 'index', name, indisunique::int, (indpred IS NOT NULL)::int,
            (SELECT string_agg(pg_get_indexdef(indexrelid, n, true), ',' ORDER BY n)
             FROM generate_series(1, indnatts) n))
        FROM tables JOIN pg_index ON indrelid = tables.oid
    UNION ALL SELECT concat_ws(' ', 'reference', name,
            (SELECT attname FROM pg_attribute WHERE attrelid = conrelid AND attnum = conkey[1]),
            confrelid::regclass,
            (SELECT attname FROM pg_attribute WHERE attrelid = confrelid AND attnum = confkey[1]),
            (confdeltype = 'c')::int)
        FROM tables JOIN pg_constraint ON conrelid = tables.oid AND contype = 'f'
    UNION ALL SELECT 'view ' || viewname FROM pg_views WHERE schemaname = 'public'
    UNION ALL SELECT 'trigger ' || tgname FROM pg_trigger WHERE NOT tgisinternal";

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn the_two_schemas_agree() {
    let mut schemas = Vec::new();
    for (url, sql) in [(None, OF_SQLITE), (Some(CLUSTER.new_database()), OF_POSTGRES)] {
        let server = TestServer::start_changed(|config| config.database_url = url).await;
        let lines: Vec<String> =
            sqlx::query_scalar(sql).fetch_all(&mut server.database().await).await.unwrap();
        schemas.push(lines.iter().map(|line| line.replace('"', "")).collect::<BTreeSet<_>>());
    }
    assert!(schemas[0].contains("reference runs ticket_id tickets id 1"));
    let differences: Vec<_> = schemas[0].symmetric_difference(&schemas[1]).collect();
    assert!(differences.is_empty(), "{differences:#?}");
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
#[ignore = "needs PostgreSQL"]
async fn nodes_that_start_together_on_an_empty_database_are_one_server() {
    let url = CLUSTER.new_database();
    let shared = tempfile::tempdir().unwrap();
    let start = |_| {
        TestServer::start_changed(|config| {
            (config.database_url, config.data_dir) = (Some(url.clone()), shared.path().into());
        })
    };
    let mut ids = BTreeSet::new();
    for node in join_all((0..5).map(start)).await {
        ids.insert(node.stranger.get("/server").await.ok::<ServerInfo>().id);
    }
    assert_eq!(ids.len(), 1);
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_database_that_cannot_serve_is_refused_by_its_cause_and_without_the_password() {
    let (url, folder) = (CLUSTER.new_database(), tempfile::tempdir().unwrap());
    CLUSTER.query(&url, "CREATE DATABASE latin ENCODING 'LATIN1' TEMPLATE template0");
    Store::open(Some(&url), folder.path()).await.unwrap().close().await;
    let later = "INSERT INTO _sqlx_migrations VALUES (999, 'later', now(), true, '', 0)";
    sqlx::query(later).execute(&mut AnyConnection::connect(&url).await.unwrap()).await.unwrap();
    for (url, cause) in [
        (CLUSTER.url("latin"), "need UTF8"),
        (CLUSTER.url("missing"), "does not exist"),
        (url.replace("secret", "secrets"), "password authentication failed"),
        (url.replace("secret@", "secret/@"), "invalid port"),
        (url, "a later release"),
    ] {
        let said = Store::open(Some(&url), folder.path()).await.err().unwrap().to_string();
        assert!(said.contains(cause) && !said.contains("throwaway"), "{said}");
    }
}
