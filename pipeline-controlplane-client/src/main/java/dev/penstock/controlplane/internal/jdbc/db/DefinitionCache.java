package dev.penstock.controlplane.internal.jdbc.db;

import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.text.UniqueIds;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/**
 * The definitions that were lately used, by their digest and the other way round. A digest always
 * stands for the same definition, so an entry is never stale. Thread-safe.
 */
public final class DefinitionCache {
  /**
   * The limit on the JSON of all cached definitions together. One that embeds a contract is large.
   */
  private static final long MAX_CHARS = 4_000_000;

  private static final int MAX_INSTANCES = 32;

  private final Map<String, PipelineSpec> byDigest = new ConcurrentHashMap<>();
  // The key is the instance, because hashing all of its records costs a new JVM more than JSON
  // does.
  private final Map<PipelineSpec, String> digests =
      Collections.synchronizedMap(new IdentityHashMap<>());
  private final AtomicLong chars = new AtomicLong();

  public String digest(PipelineSpec definition) {
    String digest = digests.get(definition);
    if (digest == null) {
      String body = JsonCodec.write(definition);
      digest = UniqueIds.digest(body);
      if (digests.size() >= MAX_INSTANCES) {
        digests.clear();
      }
      digests.put(definition, digest);
      if (!byDigest.containsKey(digest)) {
        makeRoom(body);
        byDigest.put(digest, definition);
      }
    }
    return digest;
  }

  public PipelineSpec get(String digest, Supplier<String> stored) {
    PipelineSpec definition = byDigest.get(digest);
    if (definition == null) {
      String body = stored.get();
      definition = JsonCodec.read(body, PipelineSpec.class);
      makeRoom(body);
      byDigest.put(digest, definition);
    }
    return definition;
  }

  private void makeRoom(String body) {
    if (chars.addAndGet(body.length()) > MAX_CHARS) {
      byDigest.clear();
      chars.set(body.length());
    }
  }
}
