"""The English messages that reach pages ready-made. See `translating.py`.

After a change, run `make messages` and translate what is new.
"""

from django.utils.translation import gettext_noop

MESSAGES = (
    # Accounts, hotels and reviews.
    gettext_noop("This invitation has just been used or withdrawn."),
    gettext_noop("An organisation needs an owner. Make someone else one first."),
    gettext_noop("Another hotel has this name."),
    gettext_noop("The hotel's name is missing."),
    gettext_noop("out of %(scale)s"),
    gettext_noop("The hotel's name has %(count)s characters; the limit is %(limit)s."),
    gettext_noop("The period ends before it starts."),
    gettext_noop("The two periods overlap. Choose ones that do not."),
    gettext_noop("This review has been deleted."),
    # Runs and model files.
    gettext_noop("It was cancelled."),
    gettext_noop("A worker's disk is full. Make room, then retry."),
    gettext_noop("The model stopped on it with %(error)s."),
    gettext_noop("Only a failed or cancelled run can be tried again."),
    gettext_noop("Workers keep dying on this. They may lack memory."),
    gettext_noop("Stopped by %(error)s. The worker's log has more."),
    gettext_noop(
        "The file of the model %(model)s is missing. Every worker needs the same "
        "HOTELPLATFORM_DATA folder."
    ),
    gettext_noop("The file of the model %(model)s is damaged. Train again."),
    gettext_noop("%(file)s is damaged: it does not match its card."),
    gettext_noop(
        "Cannot load the base model %(model)s. Allow access to huggingface.co, or set %(setting)s "
        "to a folder that holds it. Cause: %(cause)s"
    ),
    gettext_noop("%(model)s is not an encoder like BERT: it has no [CLS] or [SEP] token."),
    gettext_noop(
        "%(model)s is not the base model that these weights were trained on. Correct "
        "HOTELPLATFORM_ENCODER, or train again."
    ),
    gettext_noop("The vocabulary %(file)s cannot be used: %(cause)s."),
    # Sentiment models.
    gettext_noop("Choose a kind of model."),
    gettext_noop("the organisation's reviews"),
    gettext_noop("There is no activation to undo: the bundled model scores every language."),
    gettext_noop("This training's reviews were not kept. Run `train_sentiment` again."),
    gettext_noop(
        "The reviews to train on are missing. A backup does not hold them, and every worker "
        "needs the same HOTELPLATFORM_DATA."
    ),
    gettext_noop("Cannot train on one class only: there are %(message)s."),
    gettext_noop(
        "Too few reviews to train on: there are %(message)s. It takes %(least)s, with %(each)s of "
        "each class."
    ),
    gettext_noop(
        "Too few reviews to judge a model: of %(message)s, no one language has %(each)s of each "
        "class in every split. Add more of the rarer class."
    ),
    gettext_noop("%(positive)s positive and %(negative)s negative distinct reviews with text"),
    gettext_noop("Training diverged. Try a lower learning rate."),
    gettext_noop("This encoder has no [MASK] token, so it cannot take knowledge masking."),
    gettext_noop("%(model)s is a %(kind)s model, not ERNIE. Use --architecture bert."),
    gettext_noop("%(model)s reads %(limit)s tokens at most. Lower --max-tokens."),
    gettext_noop("This sentiment model was written by a newer release. Upgrade."),
    gettext_noop("%(message)s To go on without it: `activate_sentiment bundled`."),
    # Imports.
    gettext_noop("The market's name is missing."),
    gettext_noop("An earlier import is being undone. Try again when that is done."),
    gettext_noop("The import was undone or finished elsewhere meanwhile."),
    gettext_noop("This import cannot go on. Upload the file again: nothing will be doubled."),
    gettext_noop(
        "The uploaded file is missing. Every worker needs the same HOTELPLATFORM_DATA folder."
    ),
    gettext_noop("Import %(number)s, of %(file)s, has some of the same rows. Undo it first."),
    gettext_noop("Import %(number)s cannot be undone: its state is %(message)s."),
    gettext_noop("preview"),
    gettext_noop("importing"),
    gettext_noop("done"),
    gettext_noop("undoing"),
    gettext_noop("undone"),
    # Why a file cannot be read.
    gettext_noop("Cannot read %(file)s. %(message)s"),
    gettext_noop("It is empty."),
    gettext_noop("It is a %(kind)s file. Save it as CSV or XLSX."),
    gettext_noop("The archive is damaged or cut short."),
    gettext_noop("It is an archive within archives. Unpack it."),
    gettext_noop("The zip holds no CSV, Excel or JSON file."),
    gettext_noop("The zip has a password or a rare compression."),
    gettext_noop("It holds over %(limit)s files. Split it."),
    gettext_noop("It is over %(limit)s unpacked. Split it."),
    gettext_noop("It has over %(limit)s lines. Split it."),
    gettext_noop("It has over %(limit)s rows. Split it."),
    gettext_noop("The workbook takes too long to read. Save it as CSV."),
    gettext_noop("The workbook needs over %(limit)s of memory. Save it as CSV."),
    gettext_noop("The workbook is too large. Save it as CSV."),
    gettext_noop("The workbook has a password. Save it as CSV."),
    gettext_noop(
        "It is a damaged or huge workbook, or another document (%(cause)s). Save it as CSV."
    ),
    gettext_noop("Some of it is not %(encoding)s text. Mend it, or name its --encoding."),
    gettext_noop("It is not text in an encoding that we know. Name its --encoding."),
    gettext_noop("A line has over %(limit)s characters."),
    gettext_noop("A row has over %(limit)s characters."),
    gettext_noop("It is not a table of at most %(limit)s columns."),
    gettext_noop(
        "Over %(limit)s rows have broken quotes, the last being row %(row)s. Save it again as CSV."
    ),
    gettext_noop("It is not valid JSON: %(cause)s."),
    gettext_noop("Its JSON holds over %(limit)s kinds of list."),
    gettext_noop("Its JSON is nested over %(limit)s levels deep."),
    gettext_noop("It holds no JSON objects of at most %(limit)s fields."),
    gettext_noop("A JSON document has over %(limit)s characters. Save it as JSON Lines or CSV."),
    gettext_noop(
        "None of its listings is an offer of yours. Claim them first with `claim_listing`, or name "
        "one hotel for them all with --hotel."
    ),
    # Causes that quote the file are given whole, or they would pass for an unreadable cell.
    gettext_noop("Cannot read %(file)s. %(encoding)s is not an encoding."),
    gettext_noop("Cannot read %(file)s. %(field)s is not a field. The fields: %(fields)s."),
    gettext_noop("Cannot read %(file)s. It has no column %(column)s; its header reads %(header)s."),
    gettext_noop(
        "Cannot read %(file)s. It has no %(fields)s or %(last)s column; its header reads "
        "%(header)s. Name it with --column %(field)s=HEADER."
    ),
    gettext_noop(
        "Cannot read %(file)s. It has no id column; its header reads %(header)s. Name it with "
        "--column id=HEADER."
    ),
    gettext_noop(
        "Cannot read %(file)s. It has no hotel column; its header reads %(header)s. Name the hotel "
        "with --hotel, or use --column hotel=HEADER."
    ),
    gettext_noop(
        "Cannot read %(file)s. Both %(one)s and %(other)s could be the %(name)s. Choose with "
        "--column %(field)s=HEADER, or rename one."
    ),
    gettext_noop(
        "Cannot read %(file)s. %(column)s names over %(limit)s hotels. Is it the right column?"
    ),
    gettext_noop(
        "Cannot read %(file)s. %(column)s seems to number the rows, and would overwrite other "
        "reviews. Ignore it with --column id= or, if these are edits, confirm with --column "
        "id=%(header)s."
    ),
    gettext_noop(
        "Cannot read %(file)s. Dates in %(column)s, such as %(example)s, could have the day or the "
        "month first. Say which with --date-order %(one)s or %(other)s."
    ),
    gettext_noop(
        "Cannot read %(file)s. A spreadsheet converted only some dates in %(column)s, and has "
        "probably swapped their day and month. Import the file from before it was opened there."
    ),
    gettext_noop(
        "Cannot read %(file)s. Ratings in %(column)s could be %(message)s. Say which with --scale."
    ),
    gettext_noop(
        "Cannot read %(file)s. Ratings in '%(column)s' from %(site)s could be %(message)s. Say "
        "which with --scale."
    ),
    gettext_noop("out of 5 or out of 10"),
    gettext_noop("out of 20, 50 or 100"),
    # Problems of a row. Its unreadable cells follow the reason for rejecting it.
    gettext_noop("Cannot read %(column)s '%(cell)s'."),
    gettext_noop('Cannot read %(column)s "%(cell)s".'),
    gettext_noop("Cannot read %(column)s '%(cell)s'. %(message)s"),
    gettext_noop("A quotation mark is out of place or not closed, or a cell is huge."),
    gettext_noop("It has %(count)s cells; the header has %(width)s."),
    gettext_noop("The line is not a JSON object."),
    gettext_noop("The id is missing."),
    gettext_noop("It has no name, description or room_type."),
    gettext_noop("Listing %(id)s is not an offer of yours."),
    gettext_noop("It has neither text nor a rating."),
    gettext_noop("It has neither text nor a rating. %(message)s"),
    gettext_noop("Row %(row)s has the same id and other content."),
    gettext_noop("Row %(row)s has the same id and other content. %(message)s"),
    gettext_noop("A spreadsheet has rounded its id to %(id)s."),
    gettext_noop("A spreadsheet has rounded its id to %(id)s. %(message)s"),
    gettext_noop("The %(field)s has %(count)s characters; the limit is %(limit)s."),
    gettext_noop("The %(field)s has %(count)s characters; the limit is %(limit)s. %(message)s"),
    # Notes on a file. The first fits any text with a colon, so its translation changes nothing.
    gettext_noop("%(file)s: %(message)s"),
    gettext_noop("%(file)s and %(count)s more: %(message)s"),
    gettext_noop("Passed over, as it is no table of this kind."),
    gettext_noop("Read as %(encoding)s text; --encoding overrules that."),
    gettext_noop("Columns as chosen before for this header: %(columns)s."),
    gettext_noop("Several hotels are named, so only rows with none go to %(hotel)s."),
    gettext_noop("No date column. If there is one, use --column date=HEADER."),
    gettext_noop("No rating column. If there is one, use --column rating=HEADER."),
    gettext_noop("'%(column)s' is not kept. If it holds ratings: --column %(field)s=HEADER."),
    gettext_noop("Ratings are read as out of %(scale)s, and kept as out of 5."),
    gettext_noop("Ratings are read as out of %(scale)s."),
    # The scales of several sites, a site at a time.
    gettext_noop("%(file)s: Ratings are read as out of %(scale)s for %(message)s."),
    gettext_noop("%(site)s, out of %(scale)s for %(message)s"),
    gettext_noop("the rest, out of %(scale)s for %(message)s"),
    gettext_noop("the rest"),
    # An import's counts, and the headings of its preview.
    gettext_noop("Rows"),
    gettext_noop("Created"),
    gettext_noop("Updated"),
    gettext_noop("Unchanged"),
    gettext_noop("Rejected"),
    gettext_noop("Files or sheets"),
    gettext_noop("Known as"),
    gettext_noop("Dates in figures"),
    gettext_noop("Ratings"),
    gettext_noop("Hotels"),
    gettext_noop("Market"),
    # The fields of formats.toml.
    gettext_noop("Hotel"),
    gettext_noop("Listing"),
    gettext_noop("Id"),
    gettext_noop("Source"),
    gettext_noop("Date"),
    gettext_noop("Stay date"),
    gettext_noop("Title"),
    gettext_noop("Text"),
    gettext_noop("Liked"),
    gettext_noop("Disliked"),
    gettext_noop("Rating"),
    gettext_noop("Scale"),
    gettext_noop("Trip type"),
    gettext_noop("Room type"),
    gettext_noop("Reply"),
    gettext_noop("Is translation"),
    gettext_noop("Rating of cleanliness"),
    gettext_noop("Rating of comfort"),
    gettext_noop("Rating of facilities"),
    gettext_noop("Rating of food"),
    gettext_noop("Rating of location"),
    gettext_noop("Rating of room"),
    gettext_noop("Rating of service"),
    gettext_noop("Rating of value"),
    gettext_noop("Rating of sleep"),
    gettext_noop("Rating of check in"),
    gettext_noop("Listing url"),
    gettext_noop("Host id"),
    gettext_noop("Name"),
    gettext_noop("Description"),
    gettext_noop("Neighbourhood"),
    gettext_noop("Property type"),
    gettext_noop("Latitude"),
    gettext_noop("Longitude"),
    gettext_noop("Accommodates"),
    gettext_noop("Bathrooms"),
    gettext_noop("Bathrooms text"),
    gettext_noop("Bedrooms"),
    gettext_noop("Beds"),
    gettext_noop("Price"),
    gettext_noop("Minimum nights"),
    gettext_noop("Maximum nights"),
    gettext_noop("Instant bookable"),
    gettext_noop("Host listings"),
    gettext_noop("Amenities"),
    gettext_noop("Review count"),
    gettext_noop("Reviews last year"),
    gettext_noop("First review"),
    gettext_noop("Last review"),
    gettext_noop("Scraped on"),
    gettext_noop("Value rating"),
    gettext_noop("Available days"),
    gettext_noop("Host since"),
    gettext_noop("Host listings anywhere"),
    gettext_noop("Response rate"),
    gettext_noop("Acceptance rate"),
    gettext_noop("Superhost"),
    # Markets and own offers.
    gettext_noop("Choose a file."),
    gettext_noop("This is not a GeoJSON file of polygons."),
    gettext_noop("It has over %(limit)s districts."),
    gettext_noop("Its positions are not longitude and latitude. Save it in WGS 84."),
    gettext_noop("The limit for boundaries is %(limit)s MB."),
    gettext_noop("%(market)s has no listing with the id %(id)s."),
    gettext_noop("%(market)s has no other listing with the id %(id)s."),
    gettext_noop("%(market)s has no host with the id %(id)s."),
    gettext_noop("%(market)s has no model yet. Run `train_offers`."),
    gettext_noop("This host has over %(limit)s listings. Claim yours by their ids."),
    gettext_noop("This listing comes from its market's file. Import a newer file to change it."),
    gettext_noop("The minimum nights are more than the maximum."),
    gettext_noop("Listing %(id)s is both added and removed."),
    gettext_noop("At most %(limit)s comparables can be added or removed. Reset them."),
    # A market's model.
    gettext_noop("Its market is gone."),
    gettext_noop("This market's model was written by a newer release. Upgrade."),
    gettext_noop(
        "This market's model was trained with another text encoder. Correct HOTELPLATFORM_ENCODER "
        "or HOTELPLATFORM_ENGLISH_ENCODER, or train again."
    ),
    gettext_noop(
        "Too few listings to learn from: %(reviewed)s have been reviewed and %(rated)s have a "
        "rating and %(reviews)s or more reviews. %(least)s are needed."
    ),
    gettext_noop("Too few listings to learn visit: %(count)s have been reviewed. %(message)s"),
    gettext_noop(
        "Too few listings to learn rating: %(count)s have a rating and %(reviews)s or more reviews."
    ),
    gettext_noop(
        "Too few listings to learn rating: %(count)s have a rating and %(reviews)s or more "
        "reviews. %(message)s"
    ),
    gettext_noop(
        "The listings are too alike to learn visit: each of its two outcomes needs listings from "
        "%(hosts)s hosts. %(message)s"
    ),
    gettext_noop(
        "The listings are too alike to learn rating: each of its two outcomes needs listings from "
        "%(hosts)s hosts."
    ),
    gettext_noop(
        "The listings are too alike to learn rating: each of its two outcomes needs listings from "
        "%(hosts)s hosts. %(message)s"
    ),
    gettext_noop("Every offer gets the market's rate for %(message)s."),
    gettext_noop("Every offer gets no probability for %(message)s."),
    gettext_noop("On %(message)s it is not measurably better than chance: no advice."),
    gettext_noop("The market has no %(message)s, so the model was trained on the rest."),
    gettext_noop(
        "The market has no host ids, so a host's look-alike listings cannot all be kept apart, and "
        "its figures may flatter the model."
    ),
    gettext_noop("visit"),
    gettext_noop("rating"),
    gettext_noop("descriptions"),
    gettext_noop("prices"),
    # Entity linkers.
    gettext_noop("This model's entity linker, %(kind)s, is unknown. Train it again."),
    gettext_noop("This model's entity linker is of another version. Train it again."),
    gettext_noop(
        "This model was trained with DBpedia Spotlight. Set SPOTLIGHT_URL, or train it again."
    ),
    gettext_noop(
        "SPOTLIGHT_URL must look like http://host:port/rest, with any password percent-encoded."
    ),
    gettext_noop(
        "DBpedia Spotlight at SPOTLIGHT_URL cannot be reached. It may be stopped, or still loading "
        "its model."
    ),
    gettext_noop("DBpedia Spotlight at SPOTLIGHT_URL did not answer in time."),
    gettext_noop("DBpedia Spotlight at SPOTLIGHT_URL failed the TLS handshake."),
    gettext_noop("DBpedia Spotlight at SPOTLIGHT_URL broke off its reply."),
    gettext_noop("DBpedia Spotlight at SPOTLIGHT_URL gave HTTP %(status)s."),
    gettext_noop(
        "DBpedia Spotlight at SPOTLIGHT_URL gave HTTP %(status)s. Redirects are not followed."
    ),
    gettext_noop("The reply from SPOTLIGHT_URL is not JSON."),
    gettext_noop("The reply from SPOTLIGHT_URL is not a DBpedia Spotlight annotation."),
    # Drivers and suggestions. Some drivers are named as fields are, above.
    gettext_noop("Range of amenities"),
    gettext_noop("Instant booking"),
    gettext_noop("The host's number of listings"),
    gettext_noop("Kind of place"),
    gettext_noop("Size"),
    gettext_noop("Location"),
    gettext_noop("Has: %(amenity)s"),
    gettext_noop("Lacks: %(amenity)s"),
    gettext_noop("Add: %(amenity)s"),
    gettext_noop("Lower the price by %(share)s, to %(price)s"),
    gettext_noop("Accept stays of %(count)s night"),
    gettext_noop("Accept stays of %(count)s nights"),
    gettext_noop("Allow instant booking"),
    gettext_noop(
        "Drivers, suggestions and what-if results are associations in this market's data. They do "
        "not show that making a change causes the difference."
    ),
    # Why an offer is outside its market, and notes on a what-if.
    gettext_noop("It is over %(limit)s km from the market's listings."),
    gettext_noop("Price %(value)s: the market has %(low)s to %(high)s."),
    gettext_noop("Guests %(value)s: the market has %(low)s to %(high)s."),
    gettext_noop("Bedrooms %(value)s: the market has %(low)s to %(high)s."),
    gettext_noop("Minimum nights %(value)s: the market has %(low)s to %(high)s."),
    gettext_noop("Its description is in words that the market does not use."),
    gettext_noop("It states under half of what the market's listings do."),
    gettext_noop("On %(message)s this market's model is not measurably better than chance."),
    gettext_noop("%(amenity)s is not an amenity that we know."),
    gettext_noop("The market does not state %(message)s, so editing it changes nothing."),
    gettext_noop("With no %(message)s given, the model assumes what is usual."),
    gettext_noop("name"),
    gettext_noop("description"),
    gettext_noop("amenities"),
    gettext_noop("price"),
    gettext_noop("minimum nights"),
    gettext_noop("maximum nights"),
    gettext_noop("instant bookable"),
)
