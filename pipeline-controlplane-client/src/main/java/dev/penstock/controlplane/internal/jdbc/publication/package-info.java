@NullMarked
package dev.penstock.controlplane.internal.jdbc.publication;

import org.jspecify.annotations.NullMarked;
