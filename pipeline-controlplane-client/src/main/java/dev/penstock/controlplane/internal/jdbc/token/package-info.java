@NullMarked
package dev.penstock.controlplane.internal.jdbc.token;

import org.jspecify.annotations.NullMarked;
