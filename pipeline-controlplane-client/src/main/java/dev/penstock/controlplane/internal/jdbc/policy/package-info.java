/**
 * The store's policy, and the rules by which it allows a request, refuses it or asks for an
 * approval. Start with {@code PolicyReview}.
 */
@NullMarked
package dev.penstock.controlplane.internal.jdbc.policy;

import org.jspecify.annotations.NullMarked;
