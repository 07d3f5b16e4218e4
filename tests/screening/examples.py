"""Invented names that must match, and their innocent twins. The weights are fitted to these too."""

DRAVENKO, BREGOZHIN = "DRAVENKO, Tymur Olehovych", "BREGOZHIN, Yevgeniy Viktorovich"
ORBANTA, ZORVIK = "ORBANTA HOLDING LIMITED", "Zorvik Maritime Limited"

# For each listed name, the ways to write it that must be found.
SAME = {
    "person": {
        DRAVENKO: [
            "Tymur Dravenko",
            "Dravenko Timur",
            "Tymur O. Dravenko",
            "T. Dravenko",
            "TO Dravenko Tymur",
            "Dravenko",
            "Тимур Дравенко",
            "Tymur Dravnko",
            "Professor Tymur Dravenko",
            "Tymur Dravenko OBE",
            "Rear Admiral The Right Honourable Tymur Dravenko KCMG FRS",
            "DRAVENKO, Tymur, Professor",
            "Dravenko, Tymur QPM",
            "Tymur Dravenko, Managing Director",
            "Tymur Dravenko Garcia",
            "Tymur Dravenko-Whitlock",
            "Executors of the late Timur Dravenko",
            "Kommerzialrat Tymur Dravenko",
            "Professor Tymur Dravenka",
            "Ada Whitlock and Tymur Dravenko",
            "Ada Whitlock (formerly Tymur Dravenko)",
        ],
        BREGOZHIN: [
            "Jewgeni Bregoschin",
            "Jewgenij Wiktorowitsch Bregoschin",
            "Evgueni Bregojine",
            "Ievgueni Viktorovitch Bregojine",
            "Jewgienij Bregożyn",
            "Jevgeni Bregozjin",
            "Jevgenij Bregožin",
            "Yauhen Brehozhyn",
            "Yevhen Viktorovych Brehozhyn",
        ],
        "SHCHUKHAREV, Yuriy Mikhaylovich": [
            "Juri Schtschucharew",
            "Iouri Chtchoukharev",
            "Jurij Szczuchariew",
            "Joeri Sjtsjoecharev",
        ],
        "CHAZOV, Vyacheslav Zakharovich": [
            "Wjatscheslaw Tschasow",
            "Viatcheslav Tchazov",
            "Wiaczesław Czazow",
            "Vjatsjeslav Tsjazov",
        ],
        "TSYSHKIN, Fedor Ilich": ["Fjodor Zyschkin", "Fiodor Tsychkine", "Fiodor Cyszkin", "Fjodor Tsysjkin"],
        "NABIL, Dost Samir": ["دوست سمير نبيل"],
        "KARIM, Tariq": ["طارق كريم"],
        "IVANOV, Sergei Borisovich": ["Sergey Ivanov", "Professor Sergei Ivanov", "Sergei Ivanov OBE"],
        "ZAITSAU, Uladzimir Mikalaevich": ["Vladimir Nikolaevich Zaitsev", "Vladimir Zaytsev"],
        "AL-QARDASI, Abd al-Rahman Jamal al-Din": [
            "Abdurrahman Jamaleddine Kardassi",
            "Abdelrahman Elqardasi",
        ],
        "JANG, Myong Gil": ["Chang Myong-kil", "Myeong-gil Jang", "Jang Myonggil"],
        "ZARRAGOZA BELMUNT, Ignacio Luis": ["Ignacio Zarragoza", "Dr Ignacio Zarragoza Belmunt PhD"],
        "WANG, Chen": ["Chen Wang", "Wang Chen"],
    },
    "company": {
        "20731 CORP.": ["20731 Corporation"],
        "Tessaly Energy Technology and Services Ltd": ["TESSALY ENERGY TECH & SRVCES LTD"],
        ZORVIK: [
            "Zorvik Maritime",
            "Maritime Zorvik Ltd.",
            "Zorvick Maritime Ltd",
            "Zörvik Marítime Ltd",
            "Zоrvik Maritime Ltd",
            "<b>Zorvik Maritime Ltd</b>&nbsp;",
            "\x1b[32mZorvik Maritime Ltd\x1b[0m",
            "Zorvik Maritime Ltd, Piraeus branch office",
            "Zorvik Maritime Ltd\n4 Quay Street",
            "ZorvikMaritime Ltd",
        ],
        ORBANTA: [
            "Orbanta Holding Limited in liquidation",
            "Orbanta Holding Limited London Branch",
            "Orbanta Holding w likwidacji",
            "Orbanta Holding Zweigstelle Quedlinburg",
            "The Joint Receivers of Orbanta Holding Ltd",
            "Quay Direct; Orbanta Holding Limited",
            "Quay Direct Ltd t/a Orbanta",
            "Quay Direct Ltd (formerly Orbanta Holding Limited)",
            "Quay Direct Ltd and Orbanta Holding Limited",
            "Orbanta Ltd",
        ],
        "ATLAS LLC": ["Atlas LLC in administration", "Quay Direct / Atlas LLC", "Atlas L.L.C. Leeds depot"],
        "OOO Vektor": ["Vektor LLC", "OOO Vektor in liquidation", "Quay Direct trading as Vektor"],
        "EMBRA LLC": ["EMBRALLC", "LLCEMBRA", "embrallc", "EmbraLLC"],
        "VARNOIL OIL COMPANY": ["VARNOIL OIL COMP", "Varnoil Oil Compa", "Varnoil Petroleum Co"],
        "Zorvik Ltd": ["Zorvk Ltd", "Zorvik Limi"],
        "BLUE HERON SARL": ["Blue Heron in liquidation", "Blue Heron London Branch", "Blue Heron SARL Lyon"],
        "Drozvet Islamic Relief Foundation": ["مؤسسة دروزفت للإغاثة الإسلامية"],
        "Zorva Maritime Ltd": ["Zorka Maritime Ltd"],
        "Zorvik & Sons Limited": ["Zorvik &amp; Sons Ltd"],
        "OOO Zorvik": ['Общество с ограниченной ответственностью "Зорвик"'],
        "AO Velkazhskiy Mekhanicheskiy Zavod": ["JSC Velkazhsk Mechanical Plant"],
        "JSC 558 Drozvet Repair Plant": ["558th Drozvet Repair Works"],
        "Federal State Unitary Enterprise Drozvet": ["State Enterprise Drozvet", "FGUP Drozvet"],
        "Drozvet Shipping Hong Kong Ltd": ["Drozvet Shipping Ltd"],
    },
}

# For each listed name, other parties' names that must not be found.
OTHER = {
    "person": {
        DRAVENKO: [
            "Olena Dravenko",
            "Professor Olena Dravenko",
            "Professor Tymur Kovalenko OBE",
            "Tymur Olehovych Kovalenko",
            "Tymur Olehovych Marchuk",
            "Tymur Petrovych Dravenko",
            "Bohdan Olehovych Dravenko",
            "Tymur",
            "R. Dravenko",
        ],
        "VELKAZHNY, Radomir Ivanovich": ["Ilyana Velkazhny", "Radomir Petrov"],
        "IVANOV, Sergei Borisovich": ["Sergei Petrovich Ivanov", "Sergei Borisovich Popov", "Anna Ivanova"],
        "GARCIA LOPEZ, Jose Luis": ["Jose Garcia Martinez", "Luis Lopez", "Maria Garcia Lopez"],
        "SMITH, John Michael": ["Jane Smith", "Michael Johnson"],
        "WANG, Chen": ["Yang Chen", "Zhen Wang", "Wang Cheng"],
        "LIANG, Ching-fang": ["Li Yang"],
        "BLANCO MARRERO, Rosa": ["Marie Riou"],
        "KIM, Yong Chol": ["Kim Yong Nam", "Kim Yong Chun", "Pak Yong Chol"],
    },
    "company": {
        "20731 CORP.": ["Brightwell Corp", "20732 Corp"],
        "Zorva": ["Zorka PLC"],
        "V.K.M. d.o.o. za trgovinu i usluge": ["Lipovar d.o.o. za trgovinu i usluge"],
        "BLUE HERON SARL": ["Blue Heron Therapeutics Inc"],
        "KONTUR OOO": ["Contour Furniture Limited"],
        "Zora": ["Zorla Inc"],
        "ATLAS LLC": ["Atlas Bakery Ltd", "Blue Atlas Travel LLC"],
        ORBANTA: ["Quay Holding Limited in liquidation", "Quay Bakery Ltd t/a The Bread Shop"],
        ZORVIK: ["Brightwell Maritime Limited London Branch"],
        "Limited Liability Company": ["Brightwell Limited Liability Company"],
        "Zorvik International Trading Ltd": ["Brightwell International Trading Ltd"],
        "Global Trading Company": ["Quillon Global Trading Company", "Global Shipping Company"],
        "Central Bank of Syria": ["Central Bank of Kenya"],
        "JSC 558 Aircraft Repair Plant": ["JSC 121 Aircraft Repair Plant"],
    },
}


def cases(examples):
    return [
        (kind, listed, name)
        for kind, own in examples.items()
        for listed, names in own.items()
        for name in names
    ]
