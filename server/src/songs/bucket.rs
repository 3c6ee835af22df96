//! Connecting to S3, or to anything that speaks its protocol.

use std::sync::Arc;
use std::time::Duration;

use object_store::aws::{AmazonS3Builder, AmazonS3ConfigKey};
use object_store::prefix::PrefixStore;
use object_store::{ClientOptions, ObjectStore, ObjectStoreExt, PutPayload, RetryConfig};

/// A player is waiting, and their game tries again by itself.
const RETRIES: usize = 3;
/// A download goes at its player's pace, so only silence can be timed.
const SILENCE: Duration = Duration::from_secs(30);

/// `url` is `s3://BUCKET` or `s3://BUCKET/PREFIX`, and the rest is in `AWS_` variables.
pub(super) async fn open(url: &str) -> Result<Arc<dyn ObjectStore>, String> {
    let place = url.strip_prefix("s3://").filter(|place| !place.contains('@'));
    let place = place.ok_or("its URL must be s3://BUCKET or s3://BUCKET/PREFIX")?;
    let (bucket, prefix) = place.split_once('/').unwrap_or((place, ""));
    let builder = AmazonS3Builder::from_env().with_bucket_name(bucket);
    // Without keys, the crate would go and ask a cloud's metadata service for some.
    let has = |key| builder.get_config_value(&key).is_some_and(|value| !value.is_empty());
    if !has(AmazonS3ConfigKey::AccessKeyId) || !has(AmazonS3ConfigKey::SecretAccessKey) {
        return Err("set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY".into());
    }
    crate::cryptography::provider();
    // Plain HTTP is used only if the operator's endpoint says so.
    let options = ClientOptions::new().with_allow_http(true);
    let bucket = builder
        .with_client_options(options.with_timeout_disabled().with_read_timeout(SILENCE))
        .with_retry(RetryConfig {
            max_retries: RETRIES,
            retry_timeout: SILENCE,
            ..RetryConfig::default()
        })
        .with_disable_bulk_delete(true)
        .build();
    let objects = PrefixStore::new(bucket.map_err(one_line)?, prefix);
    // A wrong key or bucket is for the operator to hear of now, not for a player later.
    let probe = "probe".into();
    objects.put(&probe, PutPayload::from_static(b"pulsegrid")).await.map_err(one_line)?;
    match objects.delete(&probe).await {
        // Another node may be starting too.
        Ok(()) | Err(object_store::Error::NotFound { .. }) => Ok(Arc::new(objects)),
        Err(error) => Err(one_line(error)),
    }
}

fn one_line(error: object_store::Error) -> String {
    error.to_string().replace(char::is_control, " ")
}
