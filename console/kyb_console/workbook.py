"""The overview as an XLSX workbook. Figures are numbers, and no text can become a formula."""

import io
from collections.abc import Iterable, Sequence
from datetime import date, datetime

from openpyxl import Workbook
from openpyxl.chart import BarChart as SheetChart
from openpyxl.chart import Reference
from openpyxl.styles import Alignment, Font
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.worksheet import Worksheet

from kyb.domain.book.overview import Overview
from kyb.dossier.charts import BarChart, TrendChart
from kyb.dossier.overview import OverviewPage
from kyb.dossier.pages import source_title
from kyb.dossier.prose import visible
from kyb.dossier.wording import words

Content = str | int | float | date | None
SHARE = "0.0%"


def report_workbook(overview: Overview) -> bytes:
    page, book = OverviewPage(overview), Workbook()
    book.remove(book.worksheets[0])
    _add_summary(book, page)
    for chart in (*page.standing_charts, *page.period_charts):
        _add_bars(book, chart)
    for trend in page.trend_charts:
        _add_trend(book, trend)
    if overview.last_screened:
        lists = [
            (source_title(used.list), words(used.status), used.version, used.published_at, used.entries)
            for used in overview.last_screened.lists
        ]
        _add_sheet(book, "Lists screened", ("List", "State", "Version", "Published (UTC)", "Entries"), lists)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def _add_summary(book: Workbook, page: OverviewPage) -> None:
    figures = page.figures
    new, times, last = figures.new_customers, figures.time_to_decision, figures.last_screened
    share_label = "Share that needed no human"
    rows: dict[str, Content] = {
        "Counted at (UTC)": figures.at,
        "Customers": figures.customers.total,
        "Applicants or active": figures.customers.current,
        "Open cases": figures.open_cases.total,
        "Cases that monitoring holds": figures.open_cases.held,
        "Overdue reviews": figures.customers.overdue_reviews,
        "Book last screened (UTC)": last.at if last else "Not yet",
        "The period starts on": figures.first_day,
        "The period ends on": figures.last_day,
        "New customers": new.total,
        "Needed no human": new.needed_no_human,
        share_label: new.no_human_share,
        "Cases opened": figures.cases.opened,
        "Median hours to decision": _hours(times.median_s),
        "90th percentile of hours to decision": _hours(times.p90_s),
        "Hits raised": figures.hits.raised,
        "Hits cleared": figures.hits.cleared,
        "Clearances withdrawn": figures.hits.withdrawn,
    }
    if page.caveat:
        rows = {page.caveat: None, **rows}
    sheet = _add_sheet(book, "Summary", ("Figure", "Value"), rows.items())
    for label, value in sheet.iter_rows():
        if label.value == share_label:
            value.number_format = SHARE


def _add_bars(book: Workbook, chart: BarChart) -> None:
    headers = (chart.note or chart.title, "Count", "Share" if chart.whole else None)
    rows = [(bar.label, bar.count, bar.count / chart.whole if chart.whole else None) for bar in chart.bars]
    sheet = _add_sheet(book, chart.title, headers, rows)
    for cell in sheet["C"][1:]:
        cell.number_format = SHARE
    drawn = _draw(sheet, last_column=2)
    drawn.type, drawn.legend, drawn.varyColors = "bar", None, False
    drawn.x_axis.scaling.orientation = "maxMin"
    drawn.height = max(7.5, 0.6 * len(rows))


def _add_trend(book: Workbook, chart: TrendChart) -> None:
    headers = ("When", *(series.label for series in chart.series))
    rows = zip(chart.labels, *(series.counts for series in chart.series), strict=True)
    _draw(_add_sheet(book, chart.title, headers, rows), last_column=len(headers))


def _add_sheet(
    book: Workbook, title: str, headers: Sequence[Content], rows: Iterable[Sequence[Content]]
) -> Worksheet:
    sheet: Worksheet = book.create_sheet(title)
    for row_number, row in enumerate((headers, *rows), start=1):
        for column, content in enumerate(row, start=1):
            _write(sheet, row_number, column, content)
    for column, cell in enumerate(sheet[1], start=1):
        cell.font = Font(bold=True)
        sheet.column_dimensions[get_column_letter(column)].width = 48 if column == 1 else 20
    sheet.freeze_panes = "A2"
    sheet.page_setup.orientation = "landscape"
    return sheet


def _write(sheet: Worksheet, row: int, column: int, content: Content) -> None:
    cell = sheet.cell(row, column)
    if isinstance(content, str):
        cell.value = str(visible(content))
        # The format keeps it text even when someone edits the cell.
        cell.data_type, cell.number_format = "s", "@"
    elif isinstance(content, datetime):
        cell.value = content.replace(tzinfo=None, microsecond=0)
    else:
        cell.value = content
    if column > 1:
        cell.alignment = Alignment(horizontal="right")


def _draw(sheet: Worksheet, last_column: int) -> SheetChart:
    """A sheet with no rows gets no chart."""
    chart = SheetChart()
    if sheet.max_row > 1:
        chart.title, chart.width = sheet.title, 20
        chart.add_data(Reference(sheet, 2, 1, last_column, sheet.max_row), titles_from_data=True)
        chart.set_categories(Reference(sheet, 1, 2, 1, sheet.max_row))
        # Excel hides an axis that does not say that it stays.
        chart.x_axis.delete = chart.y_axis.delete = False
        sheet.add_chart(chart, "E2")
    return chart


def _hours(seconds: float | None) -> float | None:
    return None if seconds is None else round(seconds / 3600, 2)
