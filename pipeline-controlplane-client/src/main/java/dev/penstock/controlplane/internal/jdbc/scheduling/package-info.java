@NullMarked
package dev.penstock.controlplane.internal.jdbc.scheduling;

import org.jspecify.annotations.NullMarked;
