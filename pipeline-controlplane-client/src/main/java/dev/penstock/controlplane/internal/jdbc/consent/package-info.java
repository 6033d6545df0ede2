@NullMarked
package dev.penstock.controlplane.internal.jdbc.consent;

import org.jspecify.annotations.NullMarked;
