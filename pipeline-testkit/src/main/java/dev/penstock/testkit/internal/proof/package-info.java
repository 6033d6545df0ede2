/**
 * The proofs, each of which launches a job many times from one starting point and compares the
 * results. Start at RerunProof, the simplest.
 */
@NullMarked
package dev.penstock.testkit.internal.proof;

import org.jspecify.annotations.NullMarked;
