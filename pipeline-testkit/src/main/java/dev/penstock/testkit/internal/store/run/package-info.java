@NullMarked
package dev.penstock.testkit.internal.store.run;

import org.jspecify.annotations.NullMarked;
