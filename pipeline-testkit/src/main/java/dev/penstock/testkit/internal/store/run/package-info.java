/**
 * The store contract's cases for one run: launching, leases, signals, inputs, effects and dead
 * letters. Start at LaunchCases.
 */
@NullMarked
package dev.penstock.testkit.internal.store.run;

import org.jspecify.annotations.NullMarked;
