package io.tagwell.plugin.sql.internal;

import io.tagwell.api.destination.Subscription;
import io.tagwell.api.settings.Problems;
import io.tagwell.api.settings.Setting;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

/** Checks a subscription's keys against each other. */
final class SubscriptionRules {
    private final Subscription subscription;
    private final Vendor vendor;
    private final Problems problems;
    private final Layout.Shape shape;
    private final Map<String, String> mapping;

    SubscriptionRules(Subscription subscription, Vendor vendor, Problems problems) {
        this.subscription = subscription;
        this.vendor = vendor;
        this.problems = problems;
        shape = Layout.Shape.of(subscription);
        mapping = subscription.settings().get(Keys.SOURCE_COLUMNS);
    }

    void check() {
        Optional<String> sql = subscription.settings().given(Keys.SQL);
        Optional<String> table = subscription.settings().given(Keys.TABLE);
        checkMapping();
        if (sql.isPresent() == table.isPresent()) {
            problems.error(
                    path(Keys.SQL),
                    "Give either Sql, a statement over {{source}}, or Table, the name of a table to fill");
        } else if (sql.isPresent()) {
            checkSql(new OperatorSql(sql.get(), vendor));
        } else {
            checkTable(table.orElseThrow());
        }
    }

    private void checkMapping() {
        if (shape == Layout.Shape.LEAVES && !mapping.isEmpty()) {
            problems.error(path(Keys.SOURCE_COLUMNS), "A description has fixed columns: remove SourceColumns");
        }
        Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        PropertyLayout.ENVELOPE.forEach(heading -> taken.add(heading.name()));
        mapping.forEach((name, property) -> {
            String path = path(Keys.SOURCE_COLUMNS) + ":" + name;
            if (!taken.add(name)) {
                problems.error(path, "There is a column of this name already");
            } else if (!PropertyLayout.isUsable(name)) {
                problems.error(
                        path, "A column's name is 1 to " + PropertyLayout.LONGEST_NAME_BYTES + " bytes of plain text");
            } else if (property.isBlank()) {
                problems.error(path, "Name the property or field that fills this column");
            }
        });
    }

    private void checkSql(OperatorSql sql) {
        sql.fault().ifPresent(fault -> problems.error(path(Keys.SQL), fault));
        if (!subscription.settings().get(Keys.KEY_COLUMNS).isEmpty()) {
            problems.error(
                    path(Keys.KEY_COLUMNS), "KeyColumns goes with Table. With Sql, the statement does the matching");
        }
        for (String name : mapping.keySet()) {
            if (!sql.names(name) && !sql.selectsEverything()) {
                problems.warning(path(Keys.SOURCE_COLUMNS) + ":" + name, "The Sql never reads " + name);
            }
        }
        for (String name : unknown(sql.aliasedColumns(), sql::names)) {
            problems.warning(
                    path(Keys.SQL),
                    "The Sql reads " + name + ", which {{source}} lacks"
                            + (shape == Layout.Shape.LEAVES ? "" : ": add it to SourceColumns"));
        }
    }

    private void checkTable(String table) {
        if (TableName.parse(table, vendor)
                .filter(name -> name.parts().stream().allMatch(PropertyLayout::isUsable))
                .isEmpty()) {
            problems.error(
                    path(Keys.TABLE),
                    "Write the name as in a statement: readings, plant.readings or " + vendor.quote("Line 1"));
        }
        List<String> key = subscription.settings().get(Keys.KEY_COLUMNS);
        Set<String> distinct = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        distinct.addAll(key);
        if (distinct.size() < key.size()) {
            problems.error(path(Keys.KEY_COLUMNS), "A column is named twice");
        }
        for (String name : unknown(key, distinct::contains)) {
            problems.error(
                    path(Keys.KEY_COLUMNS),
                    name + " is none of "
                            + Layout.declared(subscription, distinct::contains).stream()
                                    .map(Layout.Heading::name)
                                    .toList());
        }
        if (distinct.contains("Watermark") && !subscription.includeWatermarks()) {
            problems.error(path(Keys.KEY_COLUMNS), "Watermark is empty without IncludeWatermarks: use Anchor");
        }
    }

    /** The model's columns are not known yet. */
    private List<String> unknown(List<String> names, Predicate<String> named) {
        List<Layout.Heading> headings = Layout.declared(subscription, named);
        return names.stream()
                .filter(name -> shape != Layout.Shape.MODELLED && Layout.indexOf(headings, name) < 0)
                .toList();
    }

    private String path(Setting<?> setting) {
        return "Subscriptions:" + subscription.name() + ":" + setting.key();
    }
}
