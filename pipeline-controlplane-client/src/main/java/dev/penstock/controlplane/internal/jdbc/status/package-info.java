@NullMarked
package dev.penstock.controlplane.internal.jdbc.status;

import org.jspecify.annotations.NullMarked;
