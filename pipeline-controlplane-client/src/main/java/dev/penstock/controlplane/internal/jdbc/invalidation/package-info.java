@NullMarked
package dev.penstock.controlplane.internal.jdbc.invalidation;

import org.jspecify.annotations.NullMarked;
