/**
 * Lists assets and their versions, and keeps what people declare about an asset: its producer, its
 * consumers, and its deprecation. Start at {@code AssetStewardship}.
 */
@NullMarked
package dev.penstock.controlplane.internal.jdbc.catalog;

import org.jspecify.annotations.NullMarked;
