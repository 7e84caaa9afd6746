package warehousecontext.context;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Clock;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import warehousecontext.catalog.Layer;
import warehousecontext.catalog.Metadata;
import warehousecontext.catalog.Table;
import warehousecontext.catalog.file.CatalogFile;
import warehousecontext.context.snapshot.Snapshots;
import warehousecontext.warehouse.Warehouse;

class OperatorWarningsTest {
  private Optional<String> zone = Optional.empty();
  private final Warehouse warehouse =
      new StubWarehouse() {
        private final Metadata metadata =
            Metadata.of(
                "db",
                "main",
                Table.builder("main", "staff")
                    .column("id", "INT")
                    .column("handle", "TEXT")
                    .column("pay", "INT")
                    .build(),
                Table.builder("main", "roster")
                    .kind(Table.Kind.VIEW)
                    .viewSql("SELECT handle AS who FROM staff")
                    .column("who", "TEXT")
                    .build());

        @Override
        public Metadata metadata() {
          return metadata;
        }

        @Override
        public Optional<String> timeZone() {
          return zone;
        }
      };

  @Test
  void aReloadNamesEachColumnThatItUnmasksWithoutWaitingForACall() {
    String cut = "tables:\n  staff:\n    description: People.\n";
    String whole = cut + "    columns:\n      handle: {pii: true}\n      pay: {hidden: true}\n";
    AtomicReference<Layer> layer = new AtomicReference<>(CatalogFile.parse("c.yaml", whole));
    List<String> warnings = new ArrayList<>();
    Snapshots snapshots = new Snapshots(warehouse, List.of(layer::get), false, warnings::add);
    snapshots.current();

    layer.set(CatalogFile.parse("c.yaml", cut));
    snapshots.layerChanged();
    layer.set(CatalogFile.parse("c.yaml", whole));
    snapshots.layerChanged();

    assertThat(warnings)
        .singleElement()
        .asString()
        .contains("staff.handle", "staff.pay", "roster.who")
        .doesNotContain("staff.id");
  }

  @ParameterizedTest
  @CsvSource({
    "Etc/UTC, UTC, false",
    "+00:00, UTC, false",
    "Europe/Berlin, Europe/Oslo, false",
    "+01:00, Europe/Oslo, false",
    "Europe/London, UTC, true",
    "America/New_York, UTC, true",
    "<+03>-3, UTC, true"
  })
  void timeZonesDifferWhenTheyBeginADayAtDifferentMoments(
      String theirs, String ours, boolean differ) {
    zone = Optional.of(theirs);

    Optional<String> said =
        TimeZones.difference(warehouse, Clock.fixed(TestWarehouse.NOW, ZoneId.of(ours)));

    assertThat(said.filter(sentence -> sentence.contains(theirs)).isPresent()).isEqualTo(differ);
  }
}
