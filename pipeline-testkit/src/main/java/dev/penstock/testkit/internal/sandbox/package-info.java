/**
 * The store, folders and databases of one test, and launches in them with injected faults. Start at
 * TestSandbox, then ObservedLaunch.
 */
@NullMarked
package dev.penstock.testkit.internal.sandbox;

import org.jspecify.annotations.NullMarked;
