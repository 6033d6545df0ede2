package dev.penstock.testkit.internal.stream;

import dev.penstock.runtime.DeadLetter;
import dev.penstock.testkit.internal.sandbox.ObservedLaunch;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What a stream made of the steps that a test gave it.
 *
 * @param committedSteps how many of them were committed
 * @param blockedBy the ids of the rules that blocked the next one
 * @param rows of each output, by asset
 * @param deletedKeys the tombstones of each output that is a topic, by asset
 */
public record ObservedStream(
    ObservedLaunch launch,
    int committedSteps,
    Set<String> blockedBy,
    Optional<Instant> watermark,
    Map<String, List<Map<String, String>>> rows,
    Map<String, List<String>> deletedKeys,
    List<DeadLetter> letters) {}
