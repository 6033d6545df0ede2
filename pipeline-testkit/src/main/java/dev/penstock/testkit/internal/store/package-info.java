/** The cases of {@link dev.penstock.testkit.StoreContract}. Start with {@link LaunchCases}. */
@NullMarked
package dev.penstock.testkit.internal.store;

import org.jspecify.annotations.NullMarked;
