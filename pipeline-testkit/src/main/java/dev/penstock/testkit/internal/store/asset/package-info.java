/**
 * The store contract's cases for assets: the gate, publishing, ownership, states and lineage. Start
 * at PublishCases.
 */
@NullMarked
package dev.penstock.testkit.internal.store.asset;

import org.jspecify.annotations.NullMarked;
