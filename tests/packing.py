"""Tables as other programs save them."""

import datetime as dt
import io
import zipfile

import xlsxwriter
import xlwt


def xlsx(**sheets):
    file = io.BytesIO()
    options = {"default_date_format": "dd/mm/yy", "strings_to_formulas": False}
    with xlsxwriter.Workbook(file, options) as workbook:
        for name, rows in sheets.items():
            sheet = workbook.add_worksheet(name)
            for number, row in rows.items() if isinstance(rows, dict) else enumerate(rows):
                sheet.write_row(number, 0, row)
    return file.getvalue()


def xls(rows):
    workbook, file = xlwt.Workbook(), io.BytesIO()
    sheet, dated = workbook.add_sheet("One"), xlwt.easyxf(num_format_str="dd/mm/yy")
    for number, row in enumerate(rows):
        for column, cell in enumerate(row):
            sheet.write(number, column, cell, *[dated] * isinstance(cell, dt.date))
    workbook.save(file)
    return file.getvalue()


def zipped(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()
